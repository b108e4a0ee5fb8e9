#include "cook/mesh/ordering.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <meshoptimizer.h>

#include "base/parallel.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {
namespace {

Indices in_cache_order(std::span<const std::uint32_t> indices) {
    const Patch patch(indices);
    Indices ordered(indices.size());
    meshopt_optimizeVertexCache(ordered.data(), patch.indices.data(), indices.size(), patch.vertices.size());
    patch.to_mesh(ordered);
    return ordered;
}

/// Slots share no vertices, so the order for the cache holds within each when they are then sorted apart.
void order_triangles(const IndexedMesh& mesh, Indices& indices) {
    if (const std::size_t count = patch_count(indices.size() / 3); count == 1) {
        indices = in_cache_order(indices);
    } else {
        std::vector<Indices> pieces = split_by_place(mesh.positions, std::exchange(indices, {}), count);
        parallel_for(pieces.size(), [&pieces](std::size_t piece) { pieces[piece] = in_cache_order(pieces[piece]); });
        indices = joined(pieces);
    }
    if (mesh.source_slots.size() == 1) {
        return;
    }
    const Indices cached = indices;
    std::vector<std::size_t> next(mesh.source_slots.size() + 1);
    for (std::size_t first = 0; first < cached.size(); first += 3) {
        next[mesh.slots[cached[first]] + 1] += 3;
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t first = 0; first < cached.size(); first += 3) {
        std::size_t& place = next[mesh.slots[cached[first]]];
        std::copy_n(&cached[first], 3, &indices[place]);
        place += 3;
    }
}

} // namespace

void order_coarse_first(IndexedMesh& mesh, std::vector<Lod>& lods) {
    parallel_for(lods.size(), [&](std::size_t lod) { order_triangles(mesh, lods[lod].indices); });

    std::vector<std::uint32_t> numbers(mesh.positions.size(), no_index);
    std::vector<std::uint32_t> order;
    order.reserve(numbers.size());
    for (std::size_t lod = lods.size(); lod-- > 0;) {
        for (std::uint32_t& vertex : lods[lod].indices) {
            if (numbers[vertex] == no_index) {
                numbers[vertex] = static_cast<std::uint32_t>(order.size());
                order.push_back(vertex);
            }
            vertex = numbers[vertex];
        }
    }
    mesh.each_attribute([&order]<class Value>(std::vector<Value>& values) {
        values = parallel_values(order.size(), [&](std::size_t vertex) { return values[order[vertex]]; });
    });
}

} // namespace kiln::pipeline
