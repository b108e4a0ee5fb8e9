#pragma once

#include <algorithm>

#include "cook/lod/triangle_bvh.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {

/// The triangles of several meshes, in the model's space.
struct DrawnSurface {
    std::vector<glm::vec3> positions;
    Indices indices;

    /// `points` are the vertices of the LOD's mesh.
    void add(std::span<const glm::vec3> points, const Lod& lod) {
        const auto first = static_cast<std::uint32_t>(positions.size());
        positions.insert(positions.end(), points.begin(), points.end());
        std::ranges::transform(lod.indices, std::back_inserter(indices),
                               [first](std::uint32_t vertex) { return first + vertex; });
    }

    [[nodiscard]] TriangleBvh bvh() const { return {positions, indices}; }
};

} // namespace kiln::pipeline
