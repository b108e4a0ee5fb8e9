#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace kiln::pipeline {

/// Numbers from zero, in sets that can be joined. A set is known by its lowest number.
class DisjointSets {
public:
    void reset(std::size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    std::uint32_t find(std::uint32_t member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }

    void join(std::uint32_t left, std::uint32_t right) {
        left = find(left);
        right = find(right);
        parents_[std::max(left, right)] = std::min(left, right);
    }

private:
    std::vector<std::uint32_t> parents_;
};

} // namespace kiln::pipeline
