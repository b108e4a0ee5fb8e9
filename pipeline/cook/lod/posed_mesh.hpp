#pragma once

#include <span>
#include <utility>
#include <vector>

#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// A matrix for each joint of a mesh's skin, by the source's numbers. It leads to the model's space, scaled back to the
/// mesh's units.
using SkinPose = std::vector<glm::mat4x3>;

/// Moves a point, or a direction if its w is 0, by a vertex's joints.
[[nodiscard]] inline glm::vec3 skinned(const IndexedMesh& mesh, const SkinPose& pose, std::size_t vertex,
                                       const glm::vec4& point) {
    const VertexSkin& skin = mesh.skins[vertex];
    glm::vec3 sum(0.0F);
    for (std::size_t place = 0; place < max_influences && skin.weights[place] > 0; ++place) {
        sum += pose[mesh.source_joints[skin.joints[place]]] * point *
               (static_cast<float>(skin.weights[place]) / whole_weight);
    }
    return sum;
}

/// Returns the mesh's positions in one of the poses, or as they are if it is rigid.
[[nodiscard]] inline std::vector<glm::vec3> posed_positions(const IndexedMesh& mesh, std::span<const SkinPose> poses,
                                                            std::size_t pose) {
    std::vector<glm::vec3> positions = mesh.positions;
    for (std::size_t vertex = 0; vertex < mesh.skins.size() && !poses.empty(); ++vertex) {
        positions[vertex] = skinned(mesh, poses[pose], vertex, {positions[vertex], 1.0F});
    }
    return positions;
}

} // namespace kiln::pipeline
