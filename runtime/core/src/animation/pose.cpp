#include "kiln/pose.hpp"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "base/preconditions.hpp"
#include "kernels.hpp"

namespace kiln {

void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices) {
    if (KILN_EXPECTS(pose.size() >= parents.size()) && KILN_EXPECTS(matrices.size() >= parents.size())) {
        best_kernels().model_matrices(parents, pose.first(parents.size()), matrices.first(parents.size()));
    }
}

glm::mat4 node_matrix(std::span<const std::int32_t> parents, std::span<const Transform> pose, std::size_t node) {
    glm::mat4 matrix(1.0F);
    if (KILN_EXPECTS(pose.size() >= parents.size()) && KILN_EXPECTS(node < parents.size())) {
        for (auto above = static_cast<std::int32_t>(node); above >= 0; above = parents[above]) {
            matrix = to_matrix(pose[above]) * matrix;
        }
    }
    return matrix;
}

void place_node(std::span<const std::int32_t> parents, std::span<Transform> pose, std::size_t node,
                const glm::vec3& position, const glm::quat& rotation) {
    if (!KILN_EXPECTS(pose.size() >= parents.size()) || !KILN_EXPECTS(node < parents.size())) {
        return;
    }
    const glm::mat4 parent = parents[node] < 0 ? glm::mat4(1.0F) : node_matrix(parents, pose, parents[node]);
    const glm::vec3 local = glm::inverse(glm::mat3(parent)) * (position - glm::vec3(parent[3]));
    // Under a parent that is scaled to nothing, any place is the same.
    pose[node].translation = std::isfinite(glm::dot(local, local)) ? local : pose[node].translation;
    glm::quat above(1.0F, 0.0F, 0.0F, 0.0F);
    for (std::int32_t next = parents[node]; next >= 0; next = parents[next]) {
        above = pose[next].rotation * above;
    }
    pose[node].rotation = glm::normalize(glm::conjugate(above) * rotation);
}

void blend_pose(std::span<Transform> pose, std::span<const Transform> target, float weight,
                std::span<const float> mask) {
    if (!KILN_EXPECTS(target.size() >= pose.size()) || !KILN_EXPECTS(mask.empty() || mask.size() >= pose.size())) {
        return;
    }
    best_kernels().blend(pose, target, weight, mask);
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

Box pose_bounds(std::span<const Box> joint_bounds, std::span<const glm::mat4> matrices, float margin) {
    if (!KILN_EXPECTS(matrices.size() >= joint_bounds.size())) {
        return {};
    }
    // A skinned vertex is a weighted mean of points that are each in a joint's box.
    const Box bounds = best_kernels().bounds(joint_bounds, matrices, margin);
    if (bounds.empty()) {
        return bounds;
    }
    // For the rounding of floats, here and in whatever skins.
    constexpr float slack = 1e-5F;
    const glm::vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
    return bounds.grown(glm::vec3(slack * std::max({reach.x, reach.y, reach.z})));
}

float shape_margin(const Model& model, std::span<const float> shape_weights) {
    float margin = 0.0F;
    for (std::size_t index = 0; index < std::min(model.blend_shape_count(), shape_weights.size()); ++index) {
        if (const float weight = shape_weights[index]; weight < 0.0F || weight > 1.0F) {
            const BlendShape shape = model.blend_shape(index);
            margin += shape.reach * std::max({shape.least_weight - weight, weight - shape.most_weight, 0.0F});
        }
    }
    return margin;
}

} // namespace kiln
