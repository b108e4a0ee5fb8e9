#pragma once

// The lights and cameras that a model's nodes carry.

#include <cstdint>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// The position and orientation of a light or a camera, in the space of its node.
struct Aim {
    /// Where it is.
    glm::vec3 position{0.0F};
    /// The unit direction in which it shines or looks.
    glm::vec3 forward{0.0F, 0.0F, -1.0F};
    /// The unit direction of the top of a camera's picture.
    glm::vec3 up{0.0F, 1.0F, 0.0F};
};

/// The shape of a light: shining in all directions, in a cone, or in parallel like the sun.
enum class LightKind : std::uint8_t { Point, Spot, Directional };

/// A light from the source file. kiln's renderer does not use it by itself; a game can add it to its own lights.
struct ModelLight {
    /// The node that carries it, and whose name it goes by.
    std::uint32_t node = 0;
    /// Where it is on that node.
    Aim aim;
    /// Its shape.
    LightKind kind = LightKind::Point;
    /// Its linear colour, which multiplies `intensity`.
    glm::vec3 color{1.0F};
    /// The luminous intensity in candela. For a directional light it is the illuminance in lux.
    float intensity = 1.0F;
    /// The distance in metres at which it ends, or 0 for no limit.
    float range = 0.0F;
    /// For a spot light, the angles in degrees from its axis at which it starts to fade and at which it ends.
    float inner_angle = 0.0F;
    float outer_angle = 45.0F;
};

/// A camera from the source file.
struct ModelCamera {
    /// The node that carries it, and whose name it goes by.
    std::uint32_t node = 0;
    /// Where it is on that node.
    Aim aim;
    /// The vertical field of view in degrees, or 0 for a parallel projection.
    float field_of_view = 0.0F;
    /// The height of the view in metres, or 0 for a perspective projection.
    float parallel_height = 0.0F;
    /// The picture's width divided by its height, or 0 if the file leaves that to the viewport.
    float aspect = 0.0F;
    /// The distances of the clipping planes in metres. A far distance of 0 means no limit.
    float near_distance = 0.1F;
    float far_distance = 0.0F;
};

/// Returns "point", "spot" or "directional".
[[nodiscard]] std::string_view to_string(LightKind kind);

} // namespace kiln
