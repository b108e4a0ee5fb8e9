#pragma once

#include <vector>

#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

struct SkinWeights {
    /// For each of the source's positions; empty if the mesh has no influences.
    std::vector<VertexSkin> skins;
    /// The source's number for each joint in use.
    std::vector<std::uint32_t> source_joints;
    /// The largest share of a vertex's weight that was on joints past the allowed count.
    float dropped_weight = 0.0F;
};

/// Keeps each position's `most` heaviest joints. Every weight must be above zero, and every position have one.
[[nodiscard]] SkinWeights gather_skin_weights(const SourceMesh& mesh, std::size_t most);

} // namespace kiln::pipeline
