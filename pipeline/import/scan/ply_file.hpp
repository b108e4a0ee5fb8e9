#pragma once

// A PLY file as tables of numbers.

#include <initializer_list>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"

namespace kiln::pipeline::ply {

enum class Type { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float, Double };

struct Column {
    std::string name;
    Type type = Type::Float;
    /// Set for a list.
    std::optional<Type> length_type;
    std::vector<double> values;
    /// For a list, where each row's values start, and then their count.
    std::vector<std::size_t> starts = {0};

    [[nodiscard]] std::span<const double> list(std::size_t row) const {
        return std::span(values).subspan(starts[row], starts[row + 1] - starts[row]);
    }
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Column> columns;

    /// Returns the first column that has one of these names and is of that kind, or null.
    [[nodiscard]] const Column* find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

struct File {
    std::vector<Element> elements;
    /// From the comments that start with `TextureFile`.
    std::vector<std::string> textures;
};

[[nodiscard]] File parse(ByteSpan bytes, const Limits& limits);

} // namespace kiln::pipeline::ply
