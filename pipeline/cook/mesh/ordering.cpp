#include "cook/mesh/ordering.hpp"

#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "base/parallel.hpp"

namespace kiln::pipeline {
namespace {

/// Slots share no vertices, so the order for the cache holds within each when they are then sorted apart.
void order_triangles(const IndexedMesh& mesh, std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> cached(indices.size());
    meshopt_optimizeVertexCache(cached.data(), indices.data(), indices.size(), mesh.positions.size());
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
        std::vector<Value> ordered(order.size());
        std::transform(order.begin(), order.end(), ordered.begin(),
                       [&](std::uint32_t vertex) { return values[vertex]; });
        values = std::move(ordered);
    });
    mesh.indices = lods.front().indices;
}

} // namespace kiln::pipeline
