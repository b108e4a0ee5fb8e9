#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kiln::pipeline {

/// Numbers from zero, in order of first appearance, such that items with equal bytes have equal numbers.
struct Distinct {
    std::vector<std::uint32_t> numbers;
    std::size_t count = 0;

    /// For each number the first item that has it.
    [[nodiscard]] std::vector<std::uint32_t> firsts() const;
};

/// An item has so many words of four bytes.
[[nodiscard]] Distinct number_distinct(const void* items, std::size_t count, std::size_t words);

/// The items must have no padding, and no -0 where 0 is meant.
template <class Item>
[[nodiscard]] Distinct number_distinct(const std::vector<Item>& items) {
    static_assert(sizeof(Item) % 4 == 0);
    return number_distinct(items.data(), items.size(), sizeof(Item) / 4);
}

} // namespace kiln::pipeline
