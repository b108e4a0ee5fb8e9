#pragma once

// Kavan, Collins, Žára and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending", 2008. A bone's
// scale and shear are blended linearly and applied first. `shaders/mesh.vert` has the same for the GPU.

#include <cmath>

#include "kiln/math.hpp"

namespace kiln::format {

/// A skinning matrix as a stretch, and then a rigid motion.
struct DualQuaternionBone {
    glm::quat real{0.0F, 0.0F, 0.0F, 0.0F};
    glm::quat dual{0.0F, 0.0F, 0.0F, 0.0F};
    glm::mat3 stretch{0.0F};
};

[[nodiscard]] inline DualQuaternionBone to_dual_quaternion(const glm::mat4x3& bone) {
    const glm::mat3 axes(bone);
    const glm::vec3 x = glm::normalize(axes[0]);
    const glm::vec3 z = glm::normalize(glm::cross(x, axes[1]));
    // A bone that is scaled to nothing has no rotation.
    const glm::mat3 turn = std::isnormal(glm::dot(z, z)) ? glm::mat3(x, glm::cross(z, x), z) : glm::mat3(1.0F);
    const glm::quat real = glm::quat_cast(turn);
    return {real, glm::quat(0.0F, 0.5F * bone[3]) * real, glm::transpose(turn) * axes};
}

/// Adds up a vertex's bones, the heaviest first.
class DualQuaternionBlend {
public:
    void add(const DualQuaternionBone& bone, float weight) {
        first_ = glm::dot(first_, first_) == 0.0F ? bone.real : first_;
        const float signed_weight = glm::dot(first_, bone.real) < 0.0F ? -weight : weight;
        sum_.real += bone.real * signed_weight;
        sum_.dual += bone.dual * signed_weight;
        sum_.stretch += bone.stretch * weight;
    }

    /// Returns the vertex's matrix. `linear` is that of linear skinning, of which it keeps 1 - `share`.
    [[nodiscard]] glm::mat4x3 mixed_with(const glm::mat4x3& linear, float share) const {
        const float squared = glm::dot(sum_.real, sum_.real);
        if (!std::isnormal(squared)) {
            return linear;
        }
        const glm::mat3 axes = glm::mat3_cast(sum_.real / std::sqrt(squared)) * sum_.stretch;
        const glm::quat move = sum_.dual * glm::conjugate(sum_.real) * (2 / squared);
        return linear * (1 - share) + glm::mat4x3(axes[0], axes[1], axes[2], {move.x, move.y, move.z}) * share;
    }

private:
    glm::quat first_{0.0F, 0.0F, 0.0F, 0.0F};
    DualQuaternionBone sum_;
};

} // namespace kiln::format
