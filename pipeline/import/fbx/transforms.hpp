#pragma once

#include <array>
#include <string_view>

#include "import/fbx/document.hpp"
#include "source/source_transform.hpp"

namespace kiln::pipeline::fbx {

/// The vectors that make up a node's transform. Any of them may be animated.
enum Channel : std::size_t {
    Translation,
    Rotation,
    Scaling,
    RotationOffset,
    RotationPivot,
    ScalingOffset,
    ScalingPivot,
    PreRotation,
    PostRotation,
};

/// The properties' names, in the order of Channel.
inline constexpr std::array<std::string_view, 9> channel_names = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                                  "RotationOffset",  "RotationPivot", "ScalingOffset",
                                                                  "ScalingPivot",    "PreRotation",   "PostRotation"};

struct NodeTransform {
    /// Rotations are Euler angles in degrees.
    std::array<glm::dvec3, channel_names.size()> channels{};
    /// The axes in the order in which they turn.
    std::array<int, 3> order = {0, 1, 2};
    /// Without it, pre- and post-rotation do not count.
    bool rotation_active = true;

    [[nodiscard]] static NodeTransform of(const Properties& node);

    /// The turn of Euler angles in this node's order.
    [[nodiscard]] glm::dquat turn(const glm::dvec3& degrees) const;
    /// Returns the transform with the pivots and offsets folded in. `rotation` replaces the rotation channel.
    [[nodiscard]] SourceTransform fold(const glm::dquat& rotation) const;
    [[nodiscard]] SourceTransform fold() const { return fold(turn(channels[Rotation])); }
};

/// What moves a node's mesh, and not its children.
[[nodiscard]] glm::dmat4 geometric_matrix(const Properties& node);

} // namespace kiln::pipeline::fbx
