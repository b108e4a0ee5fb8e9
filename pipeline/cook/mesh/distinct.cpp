#include "cook/mesh/distinct.hpp"

#include <meshoptimizer.h>

namespace kiln::pipeline {

std::vector<std::uint32_t> Distinct::firsts() const {
    std::vector<std::uint32_t> items(count);
    for (std::size_t item = numbers.size(); item-- > 0;) {
        items[numbers[item]] = static_cast<std::uint32_t>(item);
    }
    return items;
}

Distinct number_distinct(const void* items, std::size_t count, std::size_t item_size) {
    Distinct distinct{std::vector<std::uint32_t>(count)};
    if (count > 0) {
        distinct.count = meshopt_generateVertexRemap(distinct.numbers.data(), nullptr, count, items, count, item_size);
    }
    return distinct;
}

} // namespace kiln::pipeline
