#pragma once

// What opening a cooked file of any kind has in common.

#include <bit>
#include <cstdint>
#include <ranges>
#include <span>
#include <string_view>

#include <flatbuffers/flatbuffers.h>

#include "format/versions.hpp"
#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"

namespace kiln {

namespace schema {
struct Property;
}

/// What is wrong with a file's content, or null if nothing is.
using Fault = const char*;

[[nodiscard]] tl::unexpected<Error> damaged(const Blob& file, std::string_view fault);
[[nodiscard]] tl::unexpected<Error> too_new(const Blob& file, const format::KindInfo& kind, std::uint32_t version);

/// The first value of an enum in a file that is past the last one which this kiln knows. A newer kiln wrote it.
struct UnknownValue {
    /// The enum's meaning, such as "texture format". Null while all values are known.
    const char* what = nullptr;
    unsigned number = 0;

    template <class Enum>
    void check(const char* meaning, Enum value) {
        if (what == nullptr && value > Enum::MAX) {
            *this = {meaning, static_cast<unsigned>(value)};
        }
    }
};

[[nodiscard]] tl::unexpected<Error> unknown_value(const Blob& file, const UnknownValue& value);

/// The FlatBuffer in `file`, once its trailer, its kind and, unless it is trusted, its hash are found right.
[[nodiscard]] Result<std::span<const std::uint8_t>> checked_content(const Blob& file, FileKind kind, Trust trust);

/// Returns the root table of `file`, once every offset under it is known to stay inside the file, and `check_enums` has
/// found no unknown value in it.
template <class Root>
[[nodiscard]] Result<const Root*> open_root(const Blob& file, FileKind kind, Trust trust,
                                            void (*check_enums)(const Root&, UnknownValue&) = nullptr) {
    const auto content = checked_content(file, kind, trust);
    if (!content) {
        return tl::unexpected(content.error());
    }
    constexpr flatbuffers::uoffset_t max_depth = 8;
    // A table takes four bytes at least. More visits than that are of tables shared to make checking slow.
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(content->size() / 4);
    flatbuffers::Verifier verifier(content->data(), content->size(), max_depth, max_tables);
    if (!verifier.VerifyBuffer<Root>(nullptr)) {
        return damaged(file, "its structure is broken");
    }
    const Root* root = flatbuffers::GetRoot<Root>(content->data());
    UnknownValue unknown;
    if (check_enums != nullptr) {
        check_enums(*root, unknown);
    }
    return unknown.what == nullptr ? Result<const Root*>(root) : unknown_value(file, unknown);
}

/// A stored vector as a span of the public type with the same layout.
template <class Public, class Stored>
[[nodiscard]] std::span<const Public> view(const flatbuffers::Vector<Stored>* vector) {
    static_assert(sizeof(Public) == sizeof(std::remove_pointer_t<Stored>));
    static_assert(alignof(Public) <= alignof(std::remove_pointer_t<Stored>));
    if (vector == nullptr || std::ranges::empty(*vector)) {
        return {};
    }
    return {reinterpret_cast<const Public*>(vector->Data()), vector->size()};
}

[[nodiscard]] inline std::string_view view(const flatbuffers::String* text) {
    return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}

template <class Stored>
[[nodiscard]] auto element(const flatbuffers::Vector<Stored>* vector, std::size_t index) {
    return vector->Get(static_cast<flatbuffers::uoffset_t>(index));
}

static_assert(offsetof(glm::quat, w) == 3 * sizeof(float), "poses are used in place, so glm must store xyzw");

/// Runs the checks in order, so each may rely on those before it.
template <class Subject>
[[nodiscard]] Fault first_fault(const Subject& subject, std::initializer_list<Fault (*)(const Subject&)> checks) {
    for (const auto check : checks) {
        if (const Fault fault = check(subject)) {
            return fault;
        }
    }
    return nullptr;
}

using PropertyList = flatbuffers::Vector<flatbuffers::Offset<schema::Property>>;

/// The verifier checks only that a vector's length is aligned, which is not enough for doubles.
[[nodiscard]] bool numbers_aligned(const PropertyList* properties);

[[nodiscard]] inline bool is_relative_path(std::string_view path) {
    constexpr std::size_t longest = 4096;
    return !path.empty() && path.size() <= longest && path.front() != '/' && path.find('\0') == std::string_view::npos;
}

[[nodiscard]] Fault check_parents(std::span<const std::int32_t> parents);

} // namespace kiln
