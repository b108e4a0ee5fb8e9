#pragma once

// The lighting and background of a scene. Colours are linear. Intensities are scaled so that a matt surface which faces
// a light of colour 1 appears in exactly its base colour.

#include <optional>
#include <vector>

#include "kiln/handle.hpp"
#include "kiln/math.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// A directional light.
struct Sun {
    /// The direction in which the light travels. It need not have unit length.
    glm::vec3 direction{-0.45F, -0.75F, -0.5F};
    /// The light's colour and intensity. Black turns the sun off.
    glm::vec3 color{0.8F, 0.76F, 0.68F};
    /// Whether the renderer draws shadow maps for it.
    bool shadows = true;
};

/// A light that shines in all directions from one point. It casts no shadows.
struct PointLight {
    /// The position in the world.
    glm::vec3 position{0.0F};
    /// The colour and intensity at a distance of one metre. It falls with the square of the distance.
    glm::vec3 color{1.0F};
    /// The distance in metres at which the light has faded to nothing.
    float range = 10.0F;
    /// If set, it lights only the room that it is in; or, if it is in no room, only the outside.
    bool confined = false;
};

/// The background of a scene, and the source of its ambient light.
struct Sky {
    /// A cube map. A camera that looks along -Z sees its +Z face, with +X to the right. If the handle is empty, the sky
    /// is a gradient.
    Handle<Texture> cube;
    /// The gradient's colours straight up, at the horizon, and straight down.
    glm::vec3 zenith{0.2F, 0.36F, 0.72F};
    glm::vec3 horizon{0.62F, 0.68F, 0.76F};
    glm::vec3 ground{0.26F, 0.24F, 0.21F};
    /// The fraction of the sky's light that reaches the scene.
    float ambient = 0.7F;
    /// Turns the cube map about +Y, in degrees, anticlockwise as seen from above.
    float rotation = 0.0F;
};

/// Fog that thickens linearly with the distance from the camera. There is none unless `end` is greater than `start`.
struct Fog {
    /// The colour that distant things fade to.
    glm::vec3 color{0.62F, 0.68F, 0.76F};
    /// The distances in metres at which the fog starts, and at which it hides everything.
    float start = 0.0F;
    float end = 0.0F;
    /// The sine of the angle above the horizon at which the sky is free of fog.
    float sky_height = 0.25F;
};

/// An axis-aligned box that gets no light from the sun or the sky. Where rooms overlap, a light or a camera belongs to
/// the first of them.
struct Room {
    /// The room's box in the world.
    Box bounds;
    /// The ambient light that replaces the sky's.
    glm::vec3 ambient{0.1F};
    /// The fog inside the room.
    Fog fog;
};

/// The lights, sky and fog that a scene is drawn with.
struct Environment {
    /// The one directional light.
    Sun sun;
    /// The point lights. A view uses the nearest 256 that reach into it.
    std::vector<PointLight> lights;
    /// The background and the ambient light.
    Sky sky;
    /// The fog outside all rooms.
    Fog fog;
    /// Interiors, each with its own ambient light and fog.
    std::vector<Room> rooms;
    /// A colour and an opacity to show instead of the sky. The sky still lights the scene.
    std::optional<glm::vec4> backdrop;
    /// A factor on the brightness of everything except the backdrop.
    float exposure = 1.0F;
};

} // namespace kiln
