#include "kiln/pose.hpp"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "base/preconditions.hpp"
#include "format/components.hpp"
#include "kernels.hpp"

namespace kiln {

void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices) {
    if (KILN_EXPECTS(pose.size() >= parents.size()) && KILN_EXPECTS(matrices.size() >= parents.size())) {
        best_kernels().model_matrices(parents, pose.first(parents.size()), matrices.first(parents.size()));
    }
}

void blend_pose(std::span<Transform> pose, std::span<const Transform> target, float weight,
                std::span<const float> mask) {
    if (!KILN_EXPECTS(target.size() >= pose.size()) || !KILN_EXPECTS(mask.empty() || mask.size() >= pose.size())) {
        return;
    }
    for (std::size_t node = 0; node < pose.size(); ++node) {
        if (const float share = mask.empty() ? weight : weight * mask[node]; share >= 1.0F) {
            pose[node] = target[node];
        } else if (share > 0.0F) {
            pose[node] = format::interpolate(pose[node], target[node], share);
        }
    }
}

void add_pose(std::span<Transform> pose, std::span<const Transform> from, std::span<const Transform> to) {
    if (!KILN_EXPECTS(from.size() >= pose.size()) || !KILN_EXPECTS(to.size() >= pose.size())) {
        return;
    }
    for (std::size_t node = 0; node < pose.size(); ++node) {
        Transform& own = pose[node];
        own.translation += to[node].translation - from[node].translation;
        own.rotation = glm::normalize(own.rotation * glm::conjugate(from[node].rotation) * to[node].rotation);
        for (int axis = 0; axis < 3; ++axis) {
            own.scale[axis] *= from[node].scale[axis] != 0.0F ? to[node].scale[axis] / from[node].scale[axis] : 1.0F;
        }
    }
}

Box pose_bounds(std::span<const Box> joint_bounds, std::span<const glm::mat4> matrices) {
    if (!KILN_EXPECTS(matrices.size() >= joint_bounds.size())) {
        return {};
    }
    // A skinned vertex is a weighted mean of points that are each in a joint's box.
    Box bounds;
    for (std::size_t node = 0; node < joint_bounds.size(); ++node) {
        if (!joint_bounds[node].empty()) {
            const Box box = transformed(joint_bounds[node], matrices[node]);
            bounds.add(box.min);
            bounds.add(box.max);
        }
    }
    if (bounds.empty()) {
        return bounds;
    }
    // For the rounding of floats, here and in whatever skins.
    constexpr float slack = 1e-5F;
    const glm::vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
    const float margin = slack * std::max({reach.x, reach.y, reach.z});
    return {bounds.min - margin, bounds.max + margin};
}

} // namespace kiln
