#include "kiln/ik.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/preconditions.hpp"
#include "binding/rig.hpp"
#include "kiln/pose.hpp"

namespace kiln {
namespace {

using detail::no_turn;
using detail::swing;

/// A pose, seen from model space.
class PoseEditor {
public:
    PoseEditor(std::span<const std::int32_t> parents, std::span<Transform> pose) : parents_(parents), pose_(pose) {}

    [[nodiscard]] glm::mat4 matrix(std::size_t node) const { return node_matrix(parents_, pose_, node); }
    [[nodiscard]] glm::vec3 position(std::size_t node) const { return matrix(node)[3]; }

    [[nodiscard]] bool is_under(std::size_t node, std::size_t top) const {
        auto above = static_cast<std::int32_t>(node);
        while (node < parents_.size() && above > static_cast<std::int32_t>(top)) {
            above = parents_[above];
        }
        return node < parents_.size() && top < parents_.size() && above == static_cast<std::int32_t>(top);
    }

    /// Turns a node about its own origin. The axis is carried into the parent's space, which may be mirrored.
    void turn(std::size_t node, const glm::quat& by) {
        const glm::mat4 parent = parents_[node] < 0 ? glm::mat4(1.0F) : matrix(parents_[node]);
        const glm::vec3 axis(by.x, by.y, by.z);
        const glm::vec3 local = axis * glm::mat3(parent);
        if (const float factor = glm::length(axis) / glm::length(local); std::isnormal(factor)) {
            pose_[node].rotation =
                glm::normalize(glm::quat(by.w, local * (mirrors(parent) ? -factor : factor)) * pose_[node].rotation);
        }
    }

private:
    std::span<const std::int32_t> parents_;
    std::span<Transform> pose_;
};

glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) {
    return std::isnormal(glm::dot(vector, vector)) ? glm::normalize(vector) : fallback;
}

/// Returns the part of `vector` that is across a unit axis, or zeros if that is only rounding.
glm::vec3 across(const glm::vec3& vector, const glm::vec3& axis) {
    const glm::vec3 part = vector - axis * glm::dot(vector, axis);
    return glm::dot(part, part) > 1e-8F * glm::dot(vector, vector) ? part : glm::vec3(0.0F);
}

float angle_between(const glm::vec3& one, const glm::vec3& other) {
    return std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other));
}

/// Returns the angle about a unit axis from one vector to another, or 0 if either is along it.
float angle_about(const glm::vec3& axis, const glm::vec3& from, const glm::vec3& to) {
    const glm::vec3 start = across(from, axis);
    const glm::vec3 end = across(to, axis);
    return std::atan2(glm::dot(glm::cross(start, end), axis), glm::dot(start, end) + 0.0F);
}

glm::quat share_of(const glm::quat& turn, float share) {
    return share >= 1.0F ? turn : glm::slerp(no_turn, turn, share);
}

/// Returns how far a limb of that length reaches for a target at that distance. It nears the length and never passes
/// it.
float soft_reach(float distance, float length, float softness) {
    const float soft = std::clamp(softness, 0.0F, 1.0F) * length;
    const float past = distance - (length - soft);
    return past <= 0.0F ? distance : length - (soft > 0.0F ? soft * std::exp(-past / soft) : 0.0F);
}

/// Returns the rotation from one direction to another that goes about `up` first.
glm::quat level_turn(const glm::vec3& from, const glm::vec3& to, const glm::vec3& up, float share) {
    const glm::quat yaw = up == glm::vec3(0.0F) ? no_turn : glm::angleAxis(angle_about(up, from, to), up);
    return share_of(yaw, share) * share_of(swing(from, glm::conjugate(yaw) * to), share);
}

} // namespace

float solve_two_bone_ik(std::span<const std::int32_t> parents, std::span<Transform> pose, const TwoBoneIk& limb) {
    PoseEditor editor(parents, pose);
    if (!KILN_EXPECTS(pose.size() >= parents.size()) ||
        !KILN_EXPECTS(limb.end != limb.lower && editor.is_under(limb.end, limb.lower)) ||
        !KILN_EXPECTS(limb.lower != limb.upper && editor.is_under(limb.lower, limb.upper))) {
        return 0.0F;
    }
    const glm::vec3 root = editor.position(limb.upper);
    const glm::vec3 first = editor.position(limb.lower) - root;
    const glm::vec3 whole = editor.position(limb.end) - root;
    const glm::vec3 second = whole - first;
    const float a = glm::length(first);
    const float b = glm::length(second);
    const float weight = std::min(limb.weight, 1.0F);
    const float distance = glm::distance(limb.target, root);
    if (!std::isnormal(a * b) || !(weight > 0.0F) || !std::isfinite(distance)) {
        return glm::distance(root + whole, limb.target);
    }
    // The softness must not pull back an end that is already where it should be.
    const float reach = std::max(soft_reach(distance, a + b, limb.softness), std::min(distance, glm::length(whole)));
    const glm::vec3 direction = unit_or(limb.target - root, unit_or(whole, first / a));
    const glm::vec3 to_pole = limb.pole ? *limb.pole - root : glm::vec3(0.0F, 0.0F, 1.0F);
    // A straight limb has no hinge of its own.
    const glm::vec3 any_hinge = unit_or(across({1.0F, 0.0F, 0.0F}, first / a), {0.0F, 0.0F, 1.0F});
    const glm::vec3 hinge = unit_or(glm::cross(first, across(second, first / a)),
                                    unit_or(glm::cross(across(to_pole, first / a), first), any_hinge));
    const float cosine = std::clamp((reach * reach - a * a - b * b) / (2 * a * b), -1.0F, 1.0F);
    const glm::quat bend = glm::angleAxis(weight * (std::acos(cosine) - angle_between(first, second)), hinge);
    const glm::vec3 bent = first + bend * second;
    glm::quat aim = swing(bent, direction);
    if (limb.pole) {
        aim = glm::angleAxis(angle_about(direction, aim * glm::cross(bent, hinge), to_pole), direction) * aim;
    }
    aim = share_of(aim, weight);
    editor.turn(limb.lower, bend);
    editor.turn(limb.upper, aim);
    if (limb.keeps_end_rotation) {
        editor.turn(limb.end, glm::conjugate(aim * bend));
    }
    return glm::distance(root + aim * bent, limb.target);
}

float solve_aim_ik(std::span<const std::int32_t> parents, std::span<Transform> pose, const AimIk& aim) {
    PoseEditor editor(parents, pose);
    const AimJoint alone{aim.node};
    const std::span<const AimJoint> chain = aim.chain.empty() ? std::span(&alone, 1) : aim.chain;
    const auto is_above = [&](const AimJoint& joint) { return editor.is_under(aim.node, joint.node); };
    if (!KILN_EXPECTS(pose.size() >= parents.size()) || !KILN_EXPECTS(chain.size() <= AimIk::longest_chain) ||
        !KILN_EXPECTS(std::ranges::all_of(chain, is_above))) {
        return 0.0F;
    }
    const auto sight = [&] {
        const glm::mat4 matrix = editor.matrix(aim.node);
        return Ray{matrix * glm::vec4(aim.offset, 1.0F), unit_or(glm::mat3(matrix) * aim.forward, {0.0F, 0.0F, 1.0F})};
    };
    const glm::vec3 up = unit_or(aim.up, {});
    const Ray start = sight();
    std::array<glm::quat, AimIk::longest_chain> before{};
    std::ranges::transform(chain, before.begin(), [&pose](const AimJoint& joint) { return pose[joint.node].rotation; });
    for (const AimJoint& joint : std::isfinite(glm::length(aim.target - start.origin)) ? chain : chain.first(0)) {
        const Ray now = sight();
        const glm::vec3 pivot = editor.position(joint.node);
        // The point of the line of sight that is as far from the pivot as the target is.
        const glm::vec3 eye = now.origin - pivot;
        const float along = glm::dot(eye, now.direction);
        const float squared = glm::dot(aim.target - pivot, aim.target - pivot) - glm::dot(eye, eye) + along * along;
        const glm::vec3 seen = eye + now.direction * (std::sqrt(std::max(squared, 0.0F)) - along);
        editor.turn(joint.node, level_turn(seen, aim.target - pivot, up, joint.share));
    }
    // The turn moves the eye, so only now is its size known. For a part of it, the chain starts again.
    const glm::vec3 whole = sight().direction;
    const float part = std::min(aim.weight, 1.0F) *
                       std::min(1.0F, glm::radians(aim.most_degrees) / angle_between(start.direction, whole));
    if (!(part >= 1.0F)) {
        for (std::size_t index = 0; index < chain.size(); ++index) {
            pose[chain[index].node].rotation = before[index];
        }
        const glm::vec3 on_the_way = share_of(swing(start.direction, whole), part) * start.direction;
        for (const AimJoint& joint : part > 0.0F ? chain : chain.first(0)) {
            editor.turn(joint.node, level_turn(sight().direction, on_the_way, up, joint.share));
        }
    }
    const Ray end = sight();
    return glm::degrees(angle_between(end.direction, aim.target - end.origin));
}

} // namespace kiln
