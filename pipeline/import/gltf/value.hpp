#pragma once

// The first layer: a glTF file's JSON, with typed access that fails with the place of the fault.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "source/source_material.hpp"

namespace kiln::pipeline::gltf {

/// A view of a JSON value. One that is absent or null has no members and gives fallbacks, so look-ups can be chained.
/// Keys must outlive it.
class Value {
public:
    Value() = default;
    explicit Value(const nlohmann::json& root) : json_(&root) {}

    explicit operator bool() const { return json_ != nullptr; }
    /// Identifies the value within its file.
    [[nodiscard]] const void* id() const { return json_; }
    /// Returns the value's path in the JSON, such as "nodes[3].translation".
    [[nodiscard]] std::string place() const;

    [[nodiscard]] Value operator[](std::string_view key) const;
    [[nodiscard]] Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
    [[nodiscard]] std::vector<std::string_view> keys() const;

    /// The length of an array.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Value element(std::size_t index) const;
    [[nodiscard]] std::vector<Value> elements() const;

    /// Returns the value as a number. Without a fallback, a missing value is an error.
    [[nodiscard]] double number(std::optional<double> fallback = std::nullopt) const;
    [[nodiscard]] float factor(float fallback) const { return static_cast<float>(number(fallback)); }
    /// A whole number that is not negative.
    [[nodiscard]] std::size_t whole(std::optional<std::size_t> fallback = std::nullopt) const;
    /// A whole number that is a valid index into `list`.
    [[nodiscard]] std::size_t index_into(const Value& list) const;
    [[nodiscard]] bool flag(bool fallback) const;
    [[nodiscard]] std::string_view text(std::string_view fallback = "") const;

    /// Overwrites `values` if the array is there. It must have as many numbers.
    void read(std::span<double> values) const;

    template <int Size>
    [[nodiscard]] glm::vec<Size, double> vector(glm::vec<Size, double> fallback) const {
        std::array<double, Size> values{};
        for (int index = 0; index < Size; ++index) {
            values[index] = fallback[index];
        }
        read(values);
        for (int index = 0; index < Size; ++index) {
            fallback[index] = values[index];
        }
        return fallback;
    }

    /// Returns an `extras` value as properties. The names of nested objects are joined with dots.
    [[nodiscard]] std::vector<SourceProperty> properties() const;
    /// Returns the names of all extensions at any depth, sorted.
    [[nodiscard]] std::vector<std::string_view> extension_names() const;

    /// Fails as a damaged file. `fault` follows the value's place.
    [[noreturn]] void fail_here(std::string_view fault) const;

private:
    const nlohmann::json* json_ = nullptr;
    /// The top-level list and the index in it under which the value is, and its own key.
    std::string_view list_;
    std::optional<std::size_t> index_;
    std::string_view key_;
};

} // namespace kiln::pipeline::gltf
