#pragma once

// What lights a scene and lies behind it. Colours are linear. A light of colour 1 shows a matt surface that faces it in
// its own colour.

#include <optional>
#include <vector>

#include "kiln/handle.hpp"
#include "kiln/math.hpp"
#include "kiln/texture.hpp"

namespace kiln {

struct Sun {
    /// The way that its light travels, of any length.
    glm::vec3 direction{-0.45F, -0.75F, -0.5F};
    /// Black for no sun.
    glm::vec3 color{0.8F, 0.76F, 0.68F};
    bool shadows = true;
};

/// It casts no shadows.
struct PointLight {
    glm::vec3 position{0.0F};
    /// At one metre. It falls with the square of the distance.
    glm::vec3 color{1.0F};
    /// Metres at which it has faded to nothing.
    float range = 10.0F;
    /// It lights only the room that it is in, or only what is outside all rooms.
    bool confined = false;
};

/// It is seen behind the scene, and gives the ambient light.
struct Sky {
    /// A cube texture. Looking along -Z one sees its +Z face, with +X to the right. With none, the sky is a gradient.
    Handle<Texture> cube;
    glm::vec3 zenith{0.2F, 0.36F, 0.72F};
    glm::vec3 horizon{0.62F, 0.68F, 0.76F};
    glm::vec3 ground{0.26F, 0.24F, 0.21F};
    /// The share of its light that reaches the scene.
    float ambient = 0.7F;
};

/// It grows evenly with the distance from the camera, and there is none unless `end` is past `start`.
struct Fog {
    glm::vec3 color{0.62F, 0.68F, 0.76F};
    /// In metres.
    float start = 0.0F;
    float end = 0.0F;
    /// The sine of the angle over the horizon at which the sky is clear of it.
    float sky_height = 0.25F;
};

/// A box in which there is no light from the sun or the sky. Where two overlap, a light or a camera is in the first.
struct Room {
    Box bounds;
    /// In place of the sky's light.
    glm::vec3 ambient{0.1F};
    Fog fog;
};

struct Environment {
    Sun sun;
    std::vector<PointLight> lights;
    Sky sky;
    Fog fog;
    std::vector<Room> rooms;
    /// A colour and its opacity, shown in place of the sky, which still gives its light.
    std::optional<glm::vec4> backdrop;
    /// It multiplies all but the backdrop.
    float exposure = 1.0F;
};

} // namespace kiln
