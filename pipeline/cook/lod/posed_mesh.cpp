#include "cook/lod/posed_mesh.hpp"

#include "format/dual_quaternions.hpp"

namespace kiln::pipeline {

glm::mat4x3 skinning_matrix(const IndexedMesh& mesh, std::span<const glm::mat4x3> bones, std::size_t vertex) {
    const VertexSkin& skin = mesh.skins[vertex];
    glm::mat4x3 linear(0.0F);
    format::DualQuaternionBlend blend;
    for (std::size_t place = 0; place < max_influences && skin.weights[place] > 0; ++place) {
        const glm::mat4x3& bone = bones[mesh.source_joints[skin.joints[place]]];
        const float weight = static_cast<float>(skin.weights[place]) / whole_weight;
        linear += bone * weight;
        if (skin.dual_quaternion > 0) {
            blend.add(format::to_dual_quaternion(bone), weight);
        }
    }
    return blend.mixed_with(linear, static_cast<float>(skin.dual_quaternion) / whole_weight);
}

std::vector<glm::vec3> posed_positions(const IndexedMesh& mesh, std::span<const MeshPose> poses, std::size_t pose) {
    std::vector<glm::vec3> positions = mesh.positions;
    for (std::size_t vertex = 0; vertex < positions.size() && !poses.empty(); ++vertex) {
        const std::vector<float>& weights = poses[pose].morph_weights;
        for (const VertexDelta& delta : weights.empty() ? std::span<const VertexDelta>() : mesh.deltas_of(vertex)) {
            positions[vertex] += delta.move * weights[delta.target];
        }
        if (!mesh.skins.empty()) {
            positions[vertex] = skinning_matrix(mesh, poses[pose].bones, vertex) * glm::vec4(positions[vertex], 1.0F);
        }
    }
    return positions;
}

} // namespace kiln::pipeline
