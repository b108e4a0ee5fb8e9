#pragma once

#include "kiln/world.hpp"

namespace kiln {

struct WalkSettings {
    /// Metres that it climbs at once, and goes down without leaving the ground.
    float step_height = 0.4F;
    /// Degrees past which a slope is a wall. More than 87 count as that.
    float steepest = 50.0F;
    Filter filter;
};

struct Walk {
    /// What came of the motion that was asked for.
    glm::vec3 motion{0.0F};
    /// What it then stands on.
    std::optional<Hit> ground;
    /// The last thing that was in its way, sideways and upwards.
    std::optional<Hit> wall;
    std::optional<Hit> ceiling;
};

/// Moves a box as a character moves: it slides along walls, climbs steps and slopes, and keeps to the ground unless the
/// motion is upwards. Gravity is the caller's, as part of the motion. It ends a millimetre or two from what it meets,
/// and steps up out of a floor that it starts less than a step deep in, and out of any terrain that it touches.
[[nodiscard]] Walk walk(World& world, const Box& box, const glm::vec3& motion, const WalkSettings& settings = {});

} // namespace kiln
