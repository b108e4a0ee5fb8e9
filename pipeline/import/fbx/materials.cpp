#include "import/fbx/materials.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "import/dropped_features.hpp"
#include "import/fbx/material_hints.hpp"
#include "import/fbx/shader.hpp"

namespace kiln::pipeline::fbx {
namespace {

using Role = TextureRole;

template <class AnyRole>
struct Slot {
    std::string_view property;
    AnyRole role{};
    /// A property that switches the texture off when it is zero.
    std::string_view toggle;
};
using TextureSlot = Slot<Role>;

/// The first of a role's slots that has a texture is taken. Names are without their `Maya|` or `3dsMax|...|`.
constexpr auto texture_slots = std::to_array<TextureSlot>({
    {"TEX_color_map", Role::BaseColor, "use_color_map"},
    {"base_color_map", Role::BaseColor, "base_color_map_on"},
    {"baseColor", Role::BaseColor},
    {"baseColorMap", Role::BaseColor},
    {"DiffuseColor", Role::BaseColor},
    {"Diffuse", Role::BaseColor},
    {"cutout_map", Role::Opacity, "cutout_map_on"},
    {"opacity_map", Role::Opacity},
    {"opacity", Role::Opacity},
    {"geometryOpacity", Role::Opacity},
    {"AlphaMap", Role::Opacity},
    {"TransparentColor", Role::Opacity},
    {"TransparencyFactor", Role::Opacity},
    {"TEX_normal_map", Role::Normal, "use_normal_map"},
    {"norm_map", Role::Normal},
    {"normalMap", Role::Normal},
    {"NormalMap", Role::Normal},
    {"normalCamera", Role::Normal},
    {"geometryNormal", Role::Normal},
    {"bump_map", Role::Normal, "bump_map_on"},
    {"Bump", Role::Normal},
    {"TEX_metallic_map", Role::Metallic, "use_metallic_map"},
    {"metalness_map", Role::Metallic, "metalness_map_on"},
    {"metalness", Role::Metallic},
    {"baseMetalness", Role::Metallic},
    {"base_metalness_map", Role::Metallic, "base_metalness_map_on"},
    {"metalnessMap", Role::Metallic},
    {"TEX_roughness_map", Role::Roughness, "use_roughness_map"},
    {"roughness_map", Role::Roughness, "roughness_map_on"},
    {"specularRoughness", Role::Roughness},
    {"specular_roughness_map", Role::Roughness, "specular_roughness_map_on"},
    {"roughnessMap", Role::Roughness},
    {"glossiness_map", Role::Roughness},
    {"SpecularColor", Role::Specular},
    {"SpecularFactor", Role::Specular},
    {"TEX_emissive_map", Role::Emissive, "use_emissive_map"},
    {"emit_color_map", Role::Emissive, "emit_color_map_on"},
    {"emissionColor", Role::Emissive},
    {"emissionMap", Role::Emissive},
    {"EmissiveColor", Role::Emissive},
    {"EmissiveFactor", Role::Emissive},
    {"TEX_ao_map", Role::Occlusion, "use_ao_map"},
    {"ao_map", Role::Occlusion},
    {"ambientOcclusionMap", Role::Occlusion},
});

/// Blender puts its metalness and roughness into two fields of Phong's.
constexpr auto blender_slots =
    std::to_array<TextureSlot>({{"ReflectionFactor", Role::Metallic}, {"ShininessExponent", Role::Roughness}});

constexpr auto extension_slots = std::to_array<Slot<ExtensionRole>>({
    {"specular", ExtensionRole::SpecularStrength},
    {"specularWeight", ExtensionRole::SpecularStrength},
    {"reflectivity_map", ExtensionRole::SpecularStrength, "reflectivity_map_on"},
    {"specularMap", ExtensionRole::SpecularStrength, "enableSpecular"},
    {"specularColor", ExtensionRole::SpecularTint},
    {"specular_map", ExtensionRole::SpecularTint},
    {"refl_color_map", ExtensionRole::SpecularTint, "refl_color_map_on"},
    {"specularColorMap", ExtensionRole::SpecularTint, "enableSpecular"},
    {"transmission", ExtensionRole::Transmission},
    {"transmissionWeight", ExtensionRole::Transmission},
    {"transparency_map", ExtensionRole::Transmission, "transparency_map_on"},
    {"transmissionMap", ExtensionRole::Transmission, "enableTransmission"},
    {"volumeThicknessMap", ExtensionRole::Thickness, "enableVolume"},
    {"coat", ExtensionRole::Clearcoat},
    {"coatWeight", ExtensionRole::Clearcoat},
    {"coat_map", ExtensionRole::Clearcoat, "coat_map_on"},
    {"clearcoatMap", ExtensionRole::Clearcoat, "enableClearCoat"},
    {"coatRoughness", ExtensionRole::ClearcoatRoughness},
    {"coat_rough_map", ExtensionRole::ClearcoatRoughness, "coat_rough_map_on"},
    {"clearcoatRoughnessMap", ExtensionRole::ClearcoatRoughness, "enableClearCoat"},
    {"coatNormal", ExtensionRole::ClearcoatNormal},
    {"geometryCoatNormal", ExtensionRole::ClearcoatNormal},
    {"coat_bump_map", ExtensionRole::ClearcoatNormal, "coat_bump_map_on"},
    {"clearcoatNormalMap", ExtensionRole::ClearcoatNormal, "enableClearCoat"},
    {"sheenColor", ExtensionRole::SheenColor, "sheen"},
    {"fuzzColor", ExtensionRole::SheenColor, "fuzzWeight"},
    {"sheen_color_map", ExtensionRole::SheenColor, "sheen"},
    {"sheenColorMap", ExtensionRole::SheenColor, "enableSheen"},
    {"sheenRoughness", ExtensionRole::SheenRoughness},
    {"fuzzRoughness", ExtensionRole::SheenRoughness},
    {"sheen_rough_map", ExtensionRole::SheenRoughness},
    {"sheenRoughnessMap", ExtensionRole::SheenRoughness, "enableSheen"},
});

/// Maya connects the lighting of its viewport to every Stingray material.
constexpr auto viewport_slots =
    std::to_array<std::string_view>({"TEX_global_diffuse_cube", "TEX_global_specular_cube", "TEX_brdf_lut"});

std::string_view without_prefix(std::string_view property) {
    return property.substr(property.rfind('|') + 1);
}

bool is_texture(const Link& link) {
    return link.object->is("Texture") || link.object->is("LayeredTexture") || link.object->is("ProceduralTexture");
}

class MaterialReader {
public:
    MaterialReader(const Document& document, const Object& object, TextureReader& textures)
        : document_(document),
          object_(object),
          properties_(object.properties),
          shader_(object.properties),
          textures_(textures),
          from_blender_(document.exporter() == Exporter::Blender) {
        material_.name = document.name_of(object);
        material_.properties = document.user_properties(object);
        material_.textures_replace_factors = true;
    }

    SourceMaterial read(Diagnostics& diagnostics) && {
        read_phong();
        const bool is_physical = shader_.read_factors(material_);
        read_extension_textures();
        std::vector<TextureSlot> slots(texture_slots.begin(), texture_slots.end());
        slots.insert(slots.end(), blender_slots.begin(), from_blender_ ? blender_slots.end() : blender_slots.begin());
        for (const TextureSlot& slot : slots) {
            std::optional<SourceTexture>& texture = material_.texture(slot.role);
            // A physical material repeats its transmission and specular maps in Phong's fields.
            if (texture || (is_physical && is_repeated(slot))) {
                continue;
            }
            texture = read_slot(slot);
            if (!texture) {
                continue;
            }
            // Maya and 3ds Max have one slot for bump and normal maps.
            texture->may_be_heights = slot.role == Role::Normal;
            if (slot.role == Role::Roughness && shader_.has_glossiness()) {
                texture->inverse_factor = 1.0F;
            } else if (slot.role == Role::Emissive && from_blender_) {
                texture->strength = properties_.vector(
                    slot.property == "EmissiveColor" ? "EmissiveFactor" : "EmissiveColor", glm::dvec3(1.0));
            } else if (slot.role == Role::Emissive && is_physical && shader_.glow() > 0.0) {
                texture->strength = glm::dvec3(shader_.glow());
            }
        }
        warn_of_unused_textures(diagnostics);
        apply_material_hints(material_);
        return std::move(material_);
    }

private:
    [[nodiscard]] const Object* connected_to(std::string_view property) const {
        const auto found = std::ranges::find_if(object_.children, [&](const Link& link) {
            return without_prefix(link.property) == property && is_texture(link);
        });
        return found == object_.children.end() ? nullptr : found->object;
    }

    [[nodiscard]] bool is_repeated(const TextureSlot& slot) const {
        const auto has = [this](ExtensionRole role) { return material_.extension_textures.contains(role); };
        return slot.role == Role::Specular
                   ? has(ExtensionRole::SpecularTint) || has(ExtensionRole::SpecularStrength)
                   : slot.property.starts_with("Transparen") && has(ExtensionRole::Transmission);
    }

    template <class AnyRole>
    std::optional<SourceTexture> read_slot(const Slot<AnyRole>& slot) {
        const Object* connected = connected_to(slot.property);
        if (connected == nullptr) {
            return std::nullopt;
        }
        const bool is_off = shader_.is_off(slot.toggle);
        std::optional<SourceTexture> texture = is_off ? std::nullopt : textures_.read(*connected, material_.name);
        if (texture || is_off) {
            accounted_.insert(connected);
            accounted_files_.insert(textures_.file_of(*connected, material_.name));
        }
        return texture;
    }

    void read_extension_textures() {
        for (const Slot<ExtensionRole>& slot : extension_slots) {
            if (std::optional<SourceTexture> texture =
                    material_.extension_textures.contains(slot.role) ? std::nullopt : read_slot(slot)) {
                texture->may_be_heights = slot.role == ExtensionRole::ClearcoatNormal;
                material_.extension_textures.emplace(slot.role, *std::move(texture));
            }
        }
    }

    void warn_of_unused_textures(Diagnostics& diagnostics) {
        for (const Link& link : object_.children) {
            const std::string_view property = without_prefix(link.property);
            if (!is_texture(link) || accounted_.contains(link.object) ||
                std::ranges::count(viewport_slots, property) > 0) {
                continue;
            }
            // Exporters connect one image to a shader's input and again to the nearest field of Phong's.
            const std::string file = textures_.file_of(*link.object, material_.name);
            if (file.empty() || !accounted_files_.contains(file)) {
                warn_texture_dropped(
                    diagnostics, material_.name,
                    fmt::format("{} on '{}'", file.empty() ? "texture without an image file" : "texture",
                                document_.to_text(property)));
            }
        }
    }

    /// Old files have only the product, under the bare name.
    [[nodiscard]] glm::dvec3 phong_color(const std::string& name, double fallback) const {
        if (!properties_.has_own(name + "Color") && properties_.has_own(name)) {
            return properties_.vector(name, {});
        }
        return properties_.vector(name + "Color", glm::dvec3(fallback)) * properties_.real(name + "Factor", 1.0);
    }

    /// Maya puts the transparency into the colour, 3ds Max and Blender into the factor; most also write the result.
    [[nodiscard]] double phong_opacity() const {
        const double factor = properties_.real("TransparencyFactor", 0.0);
        if (properties_.has_own("Opacity")) {
            return properties_.real("Opacity", 1.0);
        }
        const glm::dvec3 color = properties_.vector("TransparentColor", glm::dvec3(0.0));
        return 1.0 - (factor > 0.0 && factor < 1.0 ? factor : factor * (color.r + color.g + color.b) / 3);
    }

    void read_phong() {
        material_.base_color = glm::dvec4(phong_color("Diffuse", 1.0), phong_opacity());
        material_.emissive = phong_color("Emissive", 0.0);
        if (equal_ignoring_ascii_case(object_.record["ShadingModel"].text(), "lambert")) {
            return;
        }
        const double exponent = properties_.real(
            properties_.has_own("Shininess") && !properties_.has_own("ShininessExponent") ? "Shininess"
                                                                                          : "ShininessExponent",
            0.0);
        material_.specular = phong_color("Specular", 0.0);
        material_.roughness = roughness_of_exponent(exponent);
        if (from_blender_) {
            read_principled(exponent);
        }
    }

    /// Blender writes its Principled BSDF into Phong's fields, and leaves out those that equal the template's.
    void read_principled(double exponent) {
        material_.roughness = static_cast<float>(std::max(1.0 - std::sqrt(std::max(exponent, 0.0)) / 10.0, 0.0));
        material_.metallic = static_cast<float>(properties_.real("ReflectionFactor", 0.0));
        set_blender_specular(
            material_, connected_to("SpecularFactor") != nullptr ? 1.0 : 2 * properties_.real("SpecularFactor", 0.25));
        material_.normal_scale = static_cast<float>(properties_.real("BumpFactor", 1.0));
        // It writes a strength of zero where there is no map.
        if (material_.normal_scale == 0.0F && connected_to("NormalMap") == nullptr) {
            material_.normal_scale = 1.0F;
        }
    }

    const Document& document_;
    const Object& object_;
    const Properties& properties_;
    Shader shader_;
    TextureReader& textures_;
    bool from_blender_;
    SourceMaterial material_;
    /// The textures that are used or switched off, and their files.
    std::set<const Object*> accounted_;
    std::set<std::string> accounted_files_;
};

} // namespace

SourceMaterial read_material(const Document& document, const Object& object, TextureReader& textures,
                             Diagnostics& diagnostics) {
    return MaterialReader(document, object, textures).read(diagnostics);
}

} // namespace kiln::pipeline::fbx
