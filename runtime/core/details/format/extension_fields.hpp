#pragma once

// The numbers and colours of ExtensionFactors by name, for code that treats them all alike.

#include <array>
#include <string_view>

#include "kiln/material_extensions.hpp"

namespace kiln::format {

template <class Value>
struct ExtensionField {
    /// In kiln.toml and in `kiln inspect`.
    std::string_view name;
    Value ExtensionFactors::* member;
    /// The glTF extension after `KHR_materials_`, and the key in it.
    std::string_view extension;
    std::string_view key;
    float least = 0.0F;
    float most = 1.0F;
};

inline constexpr auto extension_numbers = std::to_array<ExtensionField<float>>({
    {"ior", &ExtensionFactors::ior, "ior", "ior", 0, 1e6F},
    {"specular_strength", &ExtensionFactors::specular_strength, "specular", "specularFactor"},
    {"transmission", &ExtensionFactors::transmission, "transmission", "transmissionFactor"},
    {"thickness", &ExtensionFactors::thickness, "volume", "thicknessFactor", 0, 1e12F},
    {"attenuation_distance", &ExtensionFactors::attenuation_distance, "volume", "attenuationDistance", 0, 1e12F},
    {"dispersion", &ExtensionFactors::dispersion, "dispersion", "dispersion", 0, 1e6F},
    {"clearcoat", &ExtensionFactors::clearcoat, "clearcoat", "clearcoatFactor"},
    {"clearcoat_roughness", &ExtensionFactors::clearcoat_roughness, "clearcoat", "clearcoatRoughnessFactor"},
    // glTF has this in the texture's object.
    {"clearcoat_normal_scale", &ExtensionFactors::clearcoat_normal_scale, "clearcoat", "", -100, 100},
    {"sheen_roughness", &ExtensionFactors::sheen_roughness, "sheen", "sheenRoughnessFactor"},
    {"iridescence", &ExtensionFactors::iridescence, "iridescence", "iridescenceFactor"},
    {"iridescence_ior", &ExtensionFactors::iridescence_ior, "iridescence", "iridescenceIor", 1, 1e6F},
    {"iridescence_thickness_min", &ExtensionFactors::iridescence_thickness_min, "iridescence",
     "iridescenceThicknessMinimum", 0, 1e9F},
    {"iridescence_thickness_max", &ExtensionFactors::iridescence_thickness_max, "iridescence",
     "iridescenceThicknessMaximum", 0, 1e9F},
    {"anisotropy", &ExtensionFactors::anisotropy, "anisotropy", "anisotropyStrength"},
    {"anisotropy_rotation", &ExtensionFactors::anisotropy_rotation, "anisotropy", "anisotropyRotation", -1e6F, 1e6F},
});

inline constexpr auto extension_colors = std::to_array<ExtensionField<glm::vec3>>({
    {"specular_tint", &ExtensionFactors::specular_tint, "specular", "specularColorFactor", 0, 1e6F},
    {"attenuation_color", &ExtensionFactors::attenuation_color, "volume", "attenuationColor"},
    {"sheen_color", &ExtensionFactors::sheen_color, "sheen", "sheenColorFactor"},
});

struct ExtensionTextureInfo {
    std::string_view name;
    std::string_view extension;
    std::string_view key;
    /// The channel in which glTF keeps a single value; -1 for a texture of three.
    int channel = -1;
    bool is_color = false;
};

/// In the order of ExtensionRole.
inline constexpr std::array<ExtensionTextureInfo, extension_role_count> extension_textures = {{
    {"specular_strength", "specular", "specularTexture", 3},
    {"specular_tint", "specular", "specularColorTexture", -1, true},
    {"transmission", "transmission", "transmissionTexture", 0},
    {"thickness", "volume", "thicknessTexture", 1},
    {"clearcoat", "clearcoat", "clearcoatTexture", 0},
    {"clearcoat_roughness", "clearcoat", "clearcoatRoughnessTexture", 1},
    {"clearcoat_normal", "clearcoat", "clearcoatNormalTexture"},
    {"sheen_color", "sheen", "sheenColorTexture", -1, true},
    {"sheen_roughness", "sheen", "sheenRoughnessTexture", 3},
    {"iridescence", "iridescence", "iridescenceTexture", 0},
    {"iridescence_thickness", "iridescence", "iridescenceThicknessTexture", 1},
    {"anisotropy", "anisotropy", "anisotropyTexture"},
}};

[[nodiscard]] constexpr const ExtensionTextureInfo& info_of(ExtensionRole role) {
    return extension_textures[static_cast<std::size_t>(role)];
}

} // namespace kiln::format
