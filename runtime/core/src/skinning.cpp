#include "kiln/skinning.hpp"

#include <cmath>

namespace kiln {
namespace {

void add_influences(const glm::vec4& joints, const glm::vec4& weights, std::span<const glm::mat4> bones,
                    glm::mat4& blend) {
    for (int influence = 0; influence < 4; ++influence) {
        if (weights[influence] > 0.0F) {
            blend += bones[static_cast<std::size_t>(joints[influence])] * weights[influence];
        }
    }
}

/// A joint scaled to nothing leaves no direction; the unskinned one then stands in.
glm::vec3 turn_direction(const glm::mat3& matrix, const glm::vec3& direction) {
    const glm::vec3 turned = matrix * direction;
    const float squared = glm::dot(turned, turned);
    return std::isnormal(squared) ? turned / std::sqrt(squared) : direction;
}

} // namespace

void bone_matrices(const Skin& skin, std::span<const glm::mat4> node_matrices, std::span<glm::mat4> bones) {
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        bones[joint] = node_matrices[skin.joints[joint]] * skin.inverse_binds[joint];
    }
}

void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output) {
    const VertexStream positions = *mesh.find_stream(Attribute::Position);
    const VertexStream normals = *mesh.find_stream(Attribute::Normal);
    const VertexStream joints = *mesh.find_stream(Attribute::Joints0);
    const VertexStream weights = *mesh.find_stream(Attribute::Weights0);
    const auto tangents = mesh.find_stream(Attribute::Tangent);
    const auto more_joints = mesh.find_stream(Attribute::Joints1);
    const auto more_weights = mesh.find_stream(Attribute::Weights1);

    for (std::size_t vertex = 0; vertex < output.positions.size(); ++vertex) {
        glm::mat4 blend(0.0F);
        add_influences(joints[vertex], weights[vertex], bones, blend);
        if (more_joints && more_weights) {
            add_influences((*more_joints)[vertex], (*more_weights)[vertex], bones, blend);
        }
        output.positions[vertex] = glm::vec3(blend * glm::vec4(glm::vec3(positions[vertex]), 1.0F));
        if (!output.normals.empty()) {
            output.normals[vertex] = turn_direction(normal_matrix(blend), glm::vec3(normals[vertex]));
        }
        if (tangents && !output.tangents.empty()) {
            const glm::vec4 tangent = (*tangents)[vertex];
            output.tangents[vertex] = {turn_direction(glm::mat3(blend), glm::vec3(tangent)), tangent.w};
        }
    }
}

} // namespace kiln
