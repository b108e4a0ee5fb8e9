#pragma once

// Inverse kinematics. These functions change only rotations, and do not allocate. Positions are in model space. With an
// animator, call them inside `Animator::edit_pose`. The scales above the joints should be the same along all axes.

#include <cstdint>
#include <optional>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

/// An arm or a leg, and where it is to reach. Each node must be under the one before, with or without others between.
struct TwoBoneIk {
    /// The shoulder or hip, the elbow or knee, and the wrist or ankle.
    std::size_t upper = 0;
    std::size_t lower = 0;
    std::size_t end = 0;
    /// Where the end is to be.
    glm::vec3 target{0.0F};
    /// A point that the elbow or knee points towards. Without one, it bends the way that it already does.
    std::optional<glm::vec3> pole;
    /// The last share of the limb's length, over which it straightens ever more slowly and falls short of the target.
    /// About 0.05 keeps a knee from snapping straight.
    float softness = 0.0F;
    /// From 0 for no change to 1 for the whole.
    float weight = 1.0F;
    /// Whether the end keeps its rotation in model space, as a foot on the ground does. If not, it turns with the limb.
    bool keeps_end_rotation = true;
};

/// Bends a limb towards its target. Returns the distance that is left between the end and the target.
float solve_two_bone_ik(std::span<const std::int32_t> parents, std::span<Transform> pose, const TwoBoneIk& limb);

/// One node of the chain that `solve_aim_ik` turns.
struct AimJoint {
    /// It must be `AimIk::node`, or above it.
    std::size_t node = 0;
    /// The share that it takes of the turn that is still left, from 0 to 1. Give the last of the chain 1.
    float share = 1.0F;
};

/// A head, an eye or a weapon, and what it is to point at.
struct AimIk {
    /// The most nodes that `chain` can have.
    static constexpr std::size_t longest_chain = 64;

    /// The node that aims.
    std::size_t node = 0;
    /// The direction in which it looks and the point from which it does, in its own space.
    glm::vec3 forward{0.0F, 0.0F, 1.0F};
    glm::vec3 offset{0.0F};
    /// What it is to point at.
    glm::vec3 target{0.0F};
    /// The nodes that turn, from the top of the hierarchy down. If it is empty, only `node` turns.
    std::span<const AimJoint> chain;
    /// A direction in model space that is up. The chain turns about it, and then tilts, so that a head stays level.
    /// With zeros, it takes the shortest way.
    glm::vec3 up{0.0F, 1.0F, 0.0F};
    /// The most that the direction may change, in degrees.
    float most_degrees = 180.0F;
    /// From 0 for no change to 1 for the whole.
    float weight = 1.0F;
};

/// Turns a chain so that a node points at a target. Returns the angle that is left, in degrees.
float solve_aim_ik(std::span<const std::int32_t> parents, std::span<Transform> pose, const AimIk& aim);

} // namespace kiln
