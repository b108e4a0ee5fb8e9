#pragma once

#include <array>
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

/// A material as a scene draws it: a model's, with its textures found, or one that a game makes.
struct Surface : MaterialFactors {
    AlphaMode alpha_mode = AlphaMode::Opaque;
    std::array<SurfaceTexture, texture_role_count> textures;

    [[nodiscard]] SurfaceTexture& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const SurfaceTexture& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

} // namespace kiln
