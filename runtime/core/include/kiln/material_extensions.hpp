#pragma once

#include "kiln/material.hpp"

namespace kiln {

/// The input of `ExtensionFactors` that a texture multiplies. `ClearcoatNormal` is a normal map.
/// `IridescenceThickness` interpolates between the smallest and the largest thickness. `Anisotropy` holds a direction
/// in tangent space in red and green, and the strength in blue.
enum class ExtensionRole : std::uint8_t {
    SpecularStrength,
    SpecularTint,
    Transmission,
    Thickness,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Iridescence,
    IridescenceThickness,
    Anisotropy
};
/// The number of values of `ExtensionRole`.
inline constexpr std::size_t extension_role_count = 12;

/// The numbers of a material beyond the metallic-roughness model, as glTF's `KHR_materials_*` extensions define them.
/// Colours are linear. The defaults have no effect.
struct ExtensionFactors {
    /// Whether the base colour is shown as it is, without lighting.
    bool unlit = false;
    /// The index of refraction. It also sets how much a dielectric reflects. With 0, as in a material that was
    /// specular-glossiness, `specular_tint` alone sets that.
    float ior = 1.5F;
    /// Scales a dielectric's reflection, from 0 to 1.
    float specular_strength = 1.0F;
    /// Multiplies a dielectric's reflection where the surface faces the camera.
    glm::vec3 specular_tint{1.0F};
    /// The fraction of the light that passes through the surface, as through glass, instead of being diffused.
    float transmission = 0.0F;
    /// The thickness of the volume behind the surface, in the mesh's units. 0 is a thin wall, which does not refract.
    float thickness = 0.0F;
    /// The distance in metres after which white light in the volume has become `attenuation_color`. 0 absorbs nothing.
    float attenuation_distance = 0.0F;
    glm::vec3 attenuation_color{1.0F};
    /// How far refraction spreads the colours: 20 divided by the Abbe number.
    float dispersion = 0.0F;
    /// The strength of a clear layer over the material, its roughness, and the strength of its normal map.
    float clearcoat = 0.0F;
    float clearcoat_roughness = 0.0F;
    float clearcoat_normal_scale = 1.0F;
    /// The colour and roughness of the sheen that cloth has at grazing angles.
    glm::vec3 sheen_color{0.0F};
    float sheen_roughness = 0.0F;
    /// The strength of a thin film's interference colours, the film's index of refraction, and its range of thickness
    /// in nanometres.
    float iridescence = 0.0F;
    float iridescence_ior = 1.3F;
    float iridescence_thickness_min = 100.0F;
    float iridescence_thickness_max = 400.0F;
    /// How far highlights are stretched, from 0 to 1, and their direction in radians counter-clockwise from the
    /// tangent.
    float anisotropy = 0.0F;
    float anisotropy_rotation = 0.0F;

    /// Two are equal if all their members are.
    friend bool operator==(const ExtensionFactors&, const ExtensionFactors&) = default;
};

/// The extensions of a model's material. Its paths point into the model's bytes.
struct MaterialExtensions : ExtensionFactors {
    /// The textures, indexed by `ExtensionRole`.
    std::array<std::optional<MaterialTexture>, extension_role_count> textures;

    /// Returns the texture for a role, or nothing if the material has none.
    [[nodiscard]] const std::optional<MaterialTexture>& texture(ExtensionRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

/// Returns the role's name as `kiln.toml` spells it, such as "clearcoat_normal".
[[nodiscard]] std::string_view to_string(ExtensionRole role);

} // namespace kiln
