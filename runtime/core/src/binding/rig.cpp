#include "binding/rig.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::detail {

Rig::Rig(const Skeleton& skeleton, std::span<const Transform> pose)
    : skeleton_(&skeleton), placed_(pose.size()), children_(pose.size() + 1) {
    for (std::int32_t joint = 0; joint < size(); ++joint) {
        placed_[joint] = parent(joint) < 0 ? pose[joint] : combined(placed_[parent(joint)], pose[joint]);
        children_[parent(joint) + 1].push_back(joint);
    }
}

glm::vec3 Rig::position(std::int32_t joint) const {
    return joint < 0 ? glm::vec3(0.0F) : placed_[joint].translation;
}

glm::quat Rig::rotation(std::int32_t joint) const {
    return joint < 0 ? no_turn : placed_[joint].rotation;
}

float Rig::unit(std::int32_t joint) const {
    const float length = joint < 0 ? 1.0F : std::abs(placed_[joint].scale.y);
    return std::isnormal(length) ? length : 1.0F;
}

bool Rig::is_under(std::int32_t joint, std::int32_t top) const {
    while (joint > top) {
        joint = parent(joint);
    }
    return joint == top;
}

std::int32_t Rig::common_ancestor(std::int32_t one, std::int32_t other) const {
    while (one != other) {
        std::int32_t& later = one > other ? one : other;
        later = parent(later);
    }
    return one;
}

std::vector<std::int32_t> Rig::chain(std::int32_t top, std::int32_t joint) const {
    std::vector<std::int32_t> joints;
    for (; joint > top; joint = parent(joint)) {
        joints.push_back(joint);
    }
    std::reverse(joints.begin(), joints.end());
    return joints;
}

float cosine_between(const glm::vec3& one, const glm::vec3& other) {
    const float lengths = glm::length(one) * glm::length(other);
    return std::isnormal(lengths) ? glm::dot(one, other) / lengths : 1.0F;
}

float cosine_between(const glm::quat& one, const glm::quat& other) {
    const float half = glm::dot(one, other);
    return 2 * half * half - 1;
}

glm::quat swing(const glm::vec3& from, const glm::vec3& to) {
    const float lengths = glm::length(from) * glm::length(to);
    if (!std::isnormal(lengths)) {
        return no_turn;
    }
    const glm::quat turn(1 + glm::dot(from, to) / lengths, glm::cross(from, to) / lengths);
    if (turn.w > 1e-5F) {
        return glm::normalize(turn);
    }
    // Opposite directions have no shortest way, so any axis across them serves.
    const glm::vec3 other = std::abs(from.z) < 0.9F * glm::length(from) ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0);
    return {0.0F, glm::normalize(other - from * (glm::dot(from, other) / glm::dot(from, from)))};
}

} // namespace kiln::detail
