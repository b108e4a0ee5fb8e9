#include "kiln/pose.hpp"

#include <glm/gtc/quaternion.hpp>

namespace kiln {

glm::mat4 to_matrix(const Transform& transform) {
    const glm::mat3 turn = glm::mat3_cast(transform.rotation);
    return {glm::vec4(turn[0] * transform.scale.x, 0.0F), glm::vec4(turn[1] * transform.scale.y, 0.0F),
            glm::vec4(turn[2] * transform.scale.z, 0.0F), glm::vec4(transform.translation, 1.0F)};
}

glm::mat3 normal_matrix(const glm::mat4& matrix) {
    // The cofactors are the inverse transpose times the determinant, and exist even where a scale is zero.
    const glm::mat3 axes(matrix);
    const glm::mat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
    return mirrors(matrix) ? -cofactors : cofactors;
}

bool mirrors(const glm::mat4& matrix) {
    return glm::dot(glm::cross(glm::vec3(matrix[0]), glm::vec3(matrix[1])), glm::vec3(matrix[2])) < 0.0F;
}

void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices) {
    for (std::size_t node = 0; node < parents.size(); ++node) {
        const glm::mat4 local = to_matrix(pose[node]);
        matrices[node] = parents[node] < 0 ? local : matrices[parents[node]] * local;
    }
}

} // namespace kiln
