#pragma once

#include <span>
#include <string>
#include <vector>

#include "cook/model/texture_linker.hpp"

namespace kiln::pipeline {

struct CookedTexture {
    /// From the model.
    std::string path;
    /// With UVs from the top left.
    TextureSampling sampling;
};

struct CookedMaterial : MaterialFactors {
    std::string name;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    std::map<TextureRole, CookedTexture> textures;
    std::vector<SourceProperty> properties;
    ExtensionFactors extensions;
    std::map<ExtensionRole, CookedTexture> extension_textures;

    [[nodiscard]] bool has_extensions() const {
        return extensions != ExtensionFactors() || !extension_textures.empty();
    }
    /// Returns how the texture that needs tangents is read, or nothing if the material needs no tangents.
    [[nodiscard]] std::optional<TextureSampling> tangent_sampling() const;
};

/// Applies `rules` in order, finds the textures, and settles how the material treats alpha.
[[nodiscard]] CookedMaterial cook_material(SourceMaterial source, const std::vector<const MaterialRule*>& rules,
                                           const ModelJob& job, TextureLinker& linker);

} // namespace kiln::pipeline
