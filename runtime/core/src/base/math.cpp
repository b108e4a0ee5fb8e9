#include "kiln/math.hpp"

#include <glm/gtc/quaternion.hpp>

namespace kiln {

glm::mat4 to_matrix(const Transform& transform) {
    const glm::mat3 turn = glm::mat3_cast(transform.rotation);
    return {glm::vec4(turn[0] * transform.scale.x, 0.0F), glm::vec4(turn[1] * transform.scale.y, 0.0F),
            glm::vec4(turn[2] * transform.scale.z, 0.0F), glm::vec4(transform.translation, 1.0F)};
}

Transform combined(const Transform& outer, const Transform& inner) {
    return {outer.translation + outer.rotation * (outer.scale * inner.translation),
            glm::normalize(outer.rotation * inner.rotation), outer.scale * inner.scale};
}

Box transformed(const Box& box, const glm::mat4& matrix) {
    if (box.empty()) {
        return box;
    }
    const glm::vec3 half = (box.max - box.min) / 2.0F;
    const glm::vec4 centre = matrix * glm::vec4(box.min + half, 1.0F);
    const glm::vec4 reach = glm::abs(matrix[0]) * half.x + glm::abs(matrix[1]) * half.y + glm::abs(matrix[2]) * half.z;
    return {centre - reach, centre + reach};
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

} // namespace kiln
