#pragma once

#include <array>
#include <memory>
#include <optional>

#include "kiln/dynamic_texture.hpp"
#include "kiln/handle.hpp"
#include "kiln/material.hpp"

namespace kiln {

struct SurfaceTexture {
    /// From the scene's cache, unless there is a dynamic one. With neither, the role has no texture.
    Ref<Texture> cached;
    std::optional<DynamicTexture> dynamic;
    TextureSampling sampling;
};

/// One of a terrain's coats. Without a splat map, it covers those before it where both slope and height are in its
/// ranges.
struct GroundLayer {
    /// It multiplies the layer's texture.
    glm::vec3 color{1.0F};
    /// Metres after which that repeats.
    float tile = 4.0F;
    /// In degrees.
    glm::vec2 slope{0.0F, 90.0F};
    /// In metres in the world, and the metres over which it fades at each end.
    glm::vec2 height{-1e6F, 1e6F};
    float fade = 1.0F;
};

/// What makes a surface a terrain's. Its textures then have no roles: the first four are the layers', and these follow.
struct Ground {
    static constexpr std::size_t most_layers = 4;
    /// Red, green and blue are the shares of the layers in turn, and the last layer has what is left.
    static constexpr std::size_t splat_texture = 4;
    /// Red is how much of the sun's light arrives, and green how much of the confined lights outside.
    static constexpr std::size_t shadow_texture = 5;

    std::array<GroundLayer, most_layers> layers;
    std::size_t layer_count = 1;
    /// Those two cover its x and z, with their top left at the least of both.
    Box area;
};

/// A material as a scene draws it: a model's, with its textures found, or one that a game makes.
struct Surface : MaterialFactors {
    AlphaMode alpha_mode = AlphaMode::Opaque;
    std::array<SurfaceTexture, texture_role_count> textures;
    std::shared_ptr<const Ground> ground;

    [[nodiscard]] SurfaceTexture& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const SurfaceTexture& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

} // namespace kiln
