#pragma once

#include <span>
#include <vector>

#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// A pose in which a mesh will be seen.
struct MeshPose {
    /// A matrix for each joint of its skin, by the source's numbers. It leads to the model's space, scaled back to the
    /// mesh's units. Empty for a rigid mesh.
    std::vector<glm::mat4x3> bones;
    /// How much of each morph target is added to the vertices. Empty for none.
    std::vector<float> morph_weights;
};

/// Returns the matrix by which a vertex's joints move it. `bones` is as in `MeshPose`.
[[nodiscard]] glm::mat4x3 skinning_matrix(const IndexedMesh& mesh, std::span<const glm::mat4x3> bones,
                                          std::size_t vertex);

/// Returns the mesh's positions in one of the poses, or as they are if there are none.
[[nodiscard]] std::vector<glm::vec3> posed_positions(const IndexedMesh& mesh, std::span<const MeshPose> poses,
                                                     std::size_t pose);

} // namespace kiln::pipeline
