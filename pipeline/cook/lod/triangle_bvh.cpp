#include "cook/lod/triangle_bvh.hpp"

#include <algorithm>
#include <bit>

#include "base/parallel.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {
namespace {

struct Centre {
    glm::vec3 point{0.0F};
    std::uint32_t number = 0;
};

/// Orders the triangles of a node that has room for so many, and fills its first half first.
void divide(std::span<Centre> centres, std::size_t room, std::size_t leaf_size) {
    // A few triangles are enough to tell along which axis they spread.
    constexpr std::size_t samples = 16;
    constexpr std::size_t worth_a_thread = 8192;
    if (centres.size() <= leaf_size) {
        return;
    }
    Box spread;
    for (std::size_t index = 0; index < centres.size(); index += centres.size() / samples + 1) {
        spread.add(centres[index].point);
    }
    const std::size_t middle = std::min(room / 2, centres.size());
    std::nth_element(
        centres.begin(), centres.begin() + static_cast<std::ptrdiff_t>(middle), centres.end(),
        [axis = longest_axis(spread)](const Centre& a, const Centre& b) { return a.point[axis] < b.point[axis]; });
    const auto divide_half = [&](std::size_t half) {
        divide(half == 0 ? centres.first(middle) : centres.subspan(middle), room / 2, leaf_size);
    };
    if (centres.size() > worth_a_thread) {
        parallel_for(2, divide_half);
    } else {
        divide_half(0);
        divide_half(1);
    }
}

} // namespace

TriangleBvh::TriangleBvh(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices)
    : numbers_(indices.size() / 3) {
    {
        std::vector<Centre> centres = parallel_values(numbers_.size(), [&](std::size_t number) {
            return Centre{positions[indices[3 * number]] + positions[indices[3 * number + 1]] +
                              positions[indices[3 * number + 2]],
                          static_cast<std::uint32_t>(number)};
        });
        divide(centres, std::bit_ceil(centres.size()), leaf_size);
        std::ranges::transform(centres, numbers_.begin(), &Centre::number);
    }
    leaves_.resize((numbers_.size() + leaf_size - 1) / leaf_size);
    for (std::size_t below = leaves_.size(); levels_.empty() || below > 1; below = levels_.back().size()) {
        levels_.emplace_back((below + 3) / 4);
    }
    refit(positions, indices);
    // Neighbours are mostly in one run of slots, whose table fits a CPU's cache.
    constexpr std::size_t run_length = 4096;
    neighbours_.resize(3 * size(), no_index);
    parallel_runs(size(), run_length, [this](std::size_t first, std::size_t end) { link_neighbours(first, end); });
}

void TriangleBvh::link_neighbours(std::size_t first, std::size_t end) {
    struct Edge {
        std::uint32_t hash = 0;
        std::uint32_t corner = no_index;
    };
    std::vector<Edge> waiting(std::bit_ceil(4 * (end - first)));
    for (std::size_t slot = first; slot < end; ++slot) {
        std::array<std::uint64_t, 3> hashes{};
        std::ranges::transform(triangle(slot), hashes.begin(), [](const glm::vec3& point) {
            const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(point);
            const std::uint64_t mixed = (x * 0x9E3779B97F4A7C15ULL + y) * 0xC2B2AE3D27D4EB4FULL + z;
            return (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15ULL;
        });
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto hash = static_cast<std::uint32_t>((hashes[(corner + 1) % 3] + hashes[(corner + 2) % 3]) >> 32);
            Edge& edge = waiting[hash & (waiting.size() - 1)];
            if (edge.hash == hash && edge.corner != no_index) {
                neighbours_[3 * slot + corner] = edge.corner / 3;
                neighbours_[edge.corner] = static_cast<std::uint32_t>(slot);
            }
            edge = {hash, static_cast<std::uint32_t>(3 * slot + corner)};
        }
    }
}

void TriangleBvh::refit(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices) {
    parallel_runs(leaves_.size(), light_run / leaf_size, [&](std::size_t first, std::size_t end) {
        for (std::size_t leaf = first; leaf < end; ++leaf) {
            Box box;
            for (std::size_t lane = 0; lane < leaf_size; ++lane) {
                const std::size_t number = numbers_[std::min(leaf * leaf_size + lane, numbers_.size() - 1)];
                for (std::size_t corner = 0; corner < 3; ++corner) {
                    const glm::vec3& point = positions[indices[3 * number + corner]];
                    leaves_[leaf][corner].set(lane, point);
                    box.add(point);
                }
            }
            levels_[0][leaf / 4].low.set(leaf % 4, box.min);
            levels_[0][leaf / 4].high.set(leaf % 4, box.max);
        }
    });
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        for (std::size_t index = 0; index < levels_[level].size(); ++index) {
            const auto& [low, high] = levels_[level][index];
            bounds_ = {{smallest_of(low.x), smallest_of(low.y), smallest_of(low.z)},
                       {largest_of(high.x), largest_of(high.y), largest_of(high.z)}};
            if (level + 1 < levels_.size()) {
                levels_[level + 1][index / 4].low.set(index % 4, bounds_.min);
                levels_[level + 1][index / 4].high.set(index % 4, bounds_.max);
            }
        }
    }
}

TriangleBvh::Hit TriangleBvh::nearest(const Query& query) const {
    return nearest(query, [](std::uint32_t) { return true; });
}

} // namespace kiln::pipeline
