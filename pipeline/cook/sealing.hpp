#pragma once

// What writing a cooked file of any kind has in common.

#include <span>
#include <vector>

#include <flatbuffers/flatbuffers.h>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "format/writing.hpp"

namespace kiln::pipeline {

/// Fails if `payload` bytes and the tables around them are past the limit of a file; else returns their sum.
std::size_t check_file_size(std::size_t payload, const Limits& limits);

/// A builder with room for that.
[[nodiscard]] flatbuffers::FlatBufferBuilder start_file(std::size_t payload, const Limits& limits);

/// The finished FlatBuffer with its trailer.
[[nodiscard]] Bytes seal(const flatbuffers::FlatBufferBuilder& builder, std::uint32_t version = format::first_version);

/// Adds a table for each item, and then the list of them.
template <class Items, class Add>
[[nodiscard]] auto add_tables(flatbuffers::FlatBufferBuilder& builder, const Items& items, Add add) {
    std::vector<decltype(add(builder, *items.begin()))> tables;
    tables.reserve(items.size());
    for (const auto& item : items) {
        tables.push_back(add(builder, item));
    }
    return builder.CreateVector(tables);
}

/// Adds values as the schema's struct of the same layout.
template <class Stored, class Value>
[[nodiscard]] auto add_structs(flatbuffers::FlatBufferBuilder& builder, const std::vector<Value>& values) {
    static_assert(sizeof(Stored) == sizeof(Value));
    // An empty vector's data may be null, which some versions of FlatBuffers hand to memcpy.
    const Stored none{};
    return builder.CreateVectorOfStructs(values.empty() ? &none : reinterpret_cast<const Stored*>(values.data()),
                                         values.size());
}

} // namespace kiln::pipeline
