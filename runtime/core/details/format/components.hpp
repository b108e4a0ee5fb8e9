#pragma once

// A joint's transform as the nine numbers that clips store; see schemas/animation.fbs.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln::format {

inline constexpr std::size_t components_per_joint = 9;
inline constexpr std::size_t first_rotation_component = 3;
inline constexpr std::size_t first_scale_component = 6;
inline constexpr std::size_t group_size = 8;
/// Targets are 16 bits.
inline constexpr std::size_t max_set_joints = 65536 / (components_per_joint * group_size) * group_size;
inline constexpr int max_group_width = 16;
inline constexpr std::size_t packed_frames_padding = 16;

/// Ends the name of a joint that is put above another, to hold what a plain transform cannot.
inline constexpr std::string_view helper_suffix = "#helper";

/// Joints go in blocks of eight, which have each component of all eight together.
constexpr std::size_t target_of(std::size_t joint, std::size_t component) {
    return (joint / group_size * components_per_joint + component) * group_size + joint % group_size;
}

constexpr std::size_t target_count(std::size_t joint_count) {
    return (joint_count + group_size - 1) / group_size * group_size * components_per_joint;
}

/// A step is stored as the high half of a float.
constexpr float step_from(std::uint16_t stored) {
    return std::bit_cast<float>(std::uint32_t{stored} << 16U);
}

/// The rotation's w must be well above -1.
inline std::array<float, components_per_joint> to_components(const Transform& transform) {
    const auto& [translation, rotation, scale] = transform;
    const glm::vec3 turn = glm::vec3(rotation.x, rotation.y, rotation.z) / (1.0F + rotation.w);
    return {translation.x, translation.y, translation.z, turn.x, turn.y, turn.z, scale.x, scale.y, scale.z};
}

/// The rotation is of unit length whatever the components are.
inline Transform from_components(const float* components) {
    const float* turn = components + first_rotation_component;
    const float* scale = components + first_scale_component;
    const float factor = 2.0F / (1.0F + turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    return {{components[0], components[1], components[2]},
            glm::quat(factor - 1.0F, turn[0] * factor, turn[1] * factor, turn[2] * factor),
            {scale[0], scale[1], scale[2]}};
}

/// What lies between two frames: straight lines, and the rotation's shorter way round.
inline Transform interpolate(const Transform& from, const Transform& to, float share) {
    const glm::vec4 a(from.rotation.x, from.rotation.y, from.rotation.z, from.rotation.w);
    const glm::vec4 b(to.rotation.x, to.rotation.y, to.rotation.z, to.rotation.w);
    const glm::vec4 turn = glm::normalize(a + ((glm::dot(a, b) < 0.0F ? -b : b) - a) * share);
    return {from.translation + (to.translation - from.translation) * share, glm::quat(turn.w, turn.x, turn.y, turn.z),
            from.scale + (to.scale - from.scale) * share};
}

} // namespace kiln::format
