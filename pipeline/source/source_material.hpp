#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "kiln/material.hpp"

namespace kiln::pipeline {

struct SourceProperty {
    std::string name;
    std::string text;
    std::vector<double> numbers;
    /// Its number was written as true or false. Only an editor needs to know.
    bool is_flag = false;

    auto fields() { return std::tie(name, text, numbers); }
    friend bool operator==(const SourceProperty&, const SourceProperty&) = default;
};

struct SourceTexture {
    /// The ways in which the file names the image, the likeliest first.
    std::vector<std::string> references;
    /// Into the scene's embedded images, which win over the references.
    std::optional<std::size_t> embedded;
    /// With UVs as the source scene has them: from the bottom left.
    TextureSampling sampling;
    /// Set for a normal map where the format does not say whether the image holds normals or heights.
    bool may_be_heights = false;
    /// Where it is named, if not in the model's own file. The search starts from that file's folder.
    Place place;
};

struct SourceMaterial : MaterialFactors {
    std::string name;
    /// Unset where the file leaves it to the opacity and the pixels.
    std::optional<AlphaMode> alpha_mode;
    /// Most formats show a texture instead of its colour, where kiln multiplies the two. With this set, a colour or
    /// factor whose texture is found becomes 1; if the texture is missing, it stays.
    bool textures_replace_factors = false;
    std::array<std::optional<SourceTexture>, texture_role_count> textures;
    std::vector<SourceProperty> properties;

    std::optional<SourceTexture>& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const std::optional<SourceTexture>& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
[[nodiscard]] float roughness_of_exponent(double exponent);

/// Sets the rows of `sampling` to scale, then turn counter-clockwise, then move.
void set_uv_transform(TextureSampling& sampling, glm::dvec2 scale, double degrees, glm::dvec2 offset);

} // namespace kiln::pipeline
