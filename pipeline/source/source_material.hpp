#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "kiln/material_extensions.hpp"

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
    /// The name of the mesh's UV set that it reads. `select_uv_sets` turns this into `sampling.uv_set`.
    std::string uv_set;
    /// Set if the image holds the opposite of its role: glossiness for roughness, or transparency for opacity. The
    /// value is then 1 minus this factor times the image.
    std::optional<float> inverse_factor;
    /// What its factor becomes if it replaces that.
    glm::vec3 strength{1.0F};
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
    ExtensionFactors extensions;
    std::map<ExtensionRole, SourceTexture> extension_textures;
    /// For each of the scene's variants, the material that is drawn in its place, or `no_index`. It may be empty.
    std::vector<std::uint32_t> variants;

    /// Calls `visit` with each texture, in the order of the roles.
    template <class Visit>
    void each_texture(Visit visit) {
        for (std::optional<SourceTexture>& one : textures) {
            if (one) {
                visit(*one);
            }
        }
        for (auto& [role, one] : extension_textures) {
            visit(one);
        }
    }

    std::optional<SourceTexture>& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const std::optional<SourceTexture>& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
[[nodiscard]] float roughness_of_exponent(double exponent);

/// Sets a material's reflectance from Blender's Specular input, of which 0.5 is the usual 4%.
void set_blender_specular(SourceMaterial& material, double specular);

/// Converts the rows of `sampling` between UVs that start at the bottom left and UVs that start at the top left.
void flip_v(TextureSampling& sampling);

/// Sets the rows of `sampling` to scale, then turn counter-clockwise, then move.
void set_uv_transform(TextureSampling& sampling, glm::dvec2 scale, double degrees, glm::dvec2 offset);

} // namespace kiln::pipeline
