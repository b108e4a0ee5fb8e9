#pragma once

#include "kiln/world.hpp"

namespace kiln {

/// Settings for `walk`.
struct WalkSettings {
    /// The height in metres of a step that the character climbs, or descends without leaving the ground.
    float step_height = 0.4F;
    /// The steepest slope that it can walk up, in degrees. Values above 87 count as 87.
    float steepest = 50.0F;
    /// What it collides with. Set `ignored` to the character's own instance.
    Filter filter;
};

/// The result of `walk`.
struct Walk {
    /// The motion that was possible. Add it to the character's position.
    glm::vec3 motion{0.0F};
    /// What the character stands on afterwards, or nothing if it is in the air.
    std::optional<Hit> ground;
    /// The last obstacle that it met sideways, if any.
    std::optional<Hit> wall;
    /// The last obstacle that it met going up, if any.
    std::optional<Hit> ceiling;
};

/// A character controller. Moves `box` by `motion`, sliding along walls and climbing steps and slopes. The box stays on
/// the ground unless the motion is upwards. The caller includes gravity in `motion`.
///
/// The box stops a millimetre or two short of what it meets. If it starts in the terrain, or less than a step deep in a
/// floor, it is lifted out.
[[nodiscard]] Walk walk(World& world, const Box& box, const glm::vec3& motion, const WalkSettings& settings = {});

} // namespace kiln
