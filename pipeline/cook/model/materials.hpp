#pragma once

#include <span>
#include <string>
#include <vector>

#include "cook/model/texture_linker.hpp"

namespace kiln::pipeline {

struct CookedTexture {
    TextureRole role = TextureRole::BaseColor;
    /// From the model.
    std::string path;
    /// With UVs from the top left.
    TextureSampling sampling;
};

struct CookedMaterial : MaterialFactors {
    std::string name;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    std::vector<CookedTexture> textures;
    std::vector<SourceProperty> properties;
};

/// Applies `rules` in order, finds the textures, and settles how the material treats alpha.
[[nodiscard]] CookedMaterial cook_material(SourceMaterial source, const std::vector<const MaterialRule*>& rules,
                                           const ModelJob& job, TextureLinker& linker);

} // namespace kiln::pipeline
