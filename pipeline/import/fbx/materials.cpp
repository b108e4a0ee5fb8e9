#include "import/fbx/materials.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::fbx {
namespace {

using Role = TextureRole;

struct TextureSlot {
    std::string_view property;
    Role role = Role::BaseColor;
    /// A property that switches the texture off when it is zero.
    std::string_view toggle;
};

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
    {"metalnessMap", Role::Metallic},
    {"TEX_roughness_map", Role::Roughness, "use_roughness_map"},
    {"roughness_map", Role::Roughness, "roughness_map_on"},
    {"specularRoughness", Role::Roughness},
    {"roughnessMap", Role::Roughness},
    {"specularColor", Role::Specular},
    {"specular_map", Role::Specular},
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

constexpr auto dropped_slots =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"DisplacementColor", "displacement map"},
                                                                  {"VectorDisplacementColor", "displacement map"},
                                                                  {"displacement_map", "displacement map"},
                                                                  {"ShininessExponent", "gloss map"},
                                                                  {"glossiness_map", "gloss map"},
                                                                  {"transparency_map", "transmission map"}});

constexpr auto shader_prefixes = std::to_array<std::string_view>({"Maya|", "3dsMax|Parameters|", "3dsMax|main|"});

std::string_view without_prefix(std::string_view property) {
    return property.substr(property.rfind('|') + 1);
}

class MaterialReader {
public:
    MaterialReader(const Document& document, const Object& object)
        : object_(object),
          properties_(object.properties),
          from_blender_(document.tree().root()["FBXHeaderExtension"]["Creator"].text().starts_with("Blender (stable")) {
        material_.name = document.name_of(object);
        material_.properties = document.user_properties(object);
        material_.textures_replace_factors = true;
    }

    SourceMaterial read(std::span<const std::string> uv_set_names, TextureReader& textures,
                        Diagnostics& diagnostics) && {
        read_phong();
        read_physical();
        std::vector<TextureSlot> slots(texture_slots.begin(), texture_slots.end());
        slots.insert(slots.end(), blender_slots.begin(), from_blender_ ? blender_slots.end() : blender_slots.begin());
        for (const TextureSlot& slot : slots) {
            std::optional<SourceTexture>& texture = material_.texture(slot.role);
            const Object* connected =
                texture || shader_number({slot.toggle}) == 0.0 ? nullptr : connected_to(slot.property);
            if (connected == nullptr) {
                continue;
            }
            texture = textures.read(*connected, material_.name, uv_set_names);
            if (texture) {
                // Maya and 3ds Max have one slot for bump and normal maps.
                texture->may_be_heights = slot.role == Role::Normal;
            }
        }
        if (material_.texture(Role::Roughness) && is_glossiness()) {
            material_.texture(Role::Roughness).reset();
            warn_texture_dropped(diagnostics, material_.name, "gloss map");
        }
        for (const auto& [property, kind] : dropped_slots) {
            if (connected_to(property) != nullptr && !(kind == "gloss map" && material_.texture(Role::Roughness))) {
                warn_texture_dropped(diagnostics, material_.name, kind);
            }
        }
        return std::move(material_);
    }

private:
    [[nodiscard]] const Object* connected_to(std::string_view property) const {
        const auto found = std::find_if(object_.children.begin(), object_.children.end(), [&](const Link& link) {
            return without_prefix(link.property) == property &&
                   (link.object->is("Texture") || link.object->is("LayeredTexture"));
        });
        return found == object_.children.end() ? nullptr : found->object;
    }

    /// The first of the named properties that the material's shader has.
    [[nodiscard]] std::optional<glm::dvec3> shader_color(std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            for (const std::string_view prefix : shader_prefixes) {
                if (const std::string full = std::string(prefix).append(name);
                    !name.empty() && properties_.has_own(full)) {
                    return properties_.vector(full, {});
                }
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<double> shader_number(std::initializer_list<std::string_view> names) const {
        const std::optional<glm::dvec3> color = shader_color(names);
        return color ? std::optional((color->r + color->g + color->b) / 3) : std::nullopt;
    }

    [[nodiscard]] bool is_glossiness() const {
        return shader_number({"roughness_inv"}).value_or(0) != 0 || shader_number({"useGlossiness"}) == 1.0;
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
            material_.roughness = static_cast<float>(std::max(1.0 - std::sqrt(std::max(exponent, 0.0)) / 10.0, 0.0));
            material_.metallic = properties_.has_own("ReflectionFactor")
                                     ? static_cast<float>(properties_.real("ReflectionFactor", 0.0))
                                     : 0.0F;
            material_.normal_scale = static_cast<float>(properties_.real("BumpFactor", 1.0));
            // It writes a strength of zero where there is no map.
            material_.normal_scale = material_.normal_scale == 0.0F ? 1.0F : material_.normal_scale;
        }
    }

    void read_physical() {
        const std::optional<glm::dvec3> color = shader_color({"baseColor", "base_color", "basecolor"});
        if (!color) {
            return;
        }
        const double opacity =
            shader_number({"opacity", "geometryOpacity"}).value_or(1.0) *
            (1.0 - shader_number({"transparency", "transmission", "transmissionWeight"}).value_or(0.0));
        material_.base_color =
            glm::dvec4(*color * shader_number({"base", "base_weight", "baseWeight"}).value_or(1.0), opacity);
        material_.metallic =
            static_cast<float>(shader_number({"metalness", "metallic", "baseMetalness"}).value_or(0.0));
        const double roughness = shader_number({"specularRoughness", "roughness"}).value_or(1.0);
        material_.roughness = static_cast<float>(is_glossiness() ? 1.0 - roughness : roughness);
        // OpenPBR gives its glow in nits, and shows a thousand as white.
        const double glow = shader_number({"emission", "emissive_intensity"})
                                .value_or(shader_number({"emissionLuminance"}).value_or(1000.0) / 1000.0);
        material_.emissive = shader_color({"emissionColor", "emit_color", "emissive"}).value_or(glm::dvec3(0.0)) * glow;
        material_.specular = glm::vec3(0.0F);
        material_.two_sided = shader_number({"DoubleSided"}).value_or(0.0) != 0.0;
    }

    const Object& object_;
    const Properties& properties_;
    bool from_blender_;
    SourceMaterial material_;
};

} // namespace

SourceMaterial read_material(const Document& document, const Object& object, std::span<const std::string> uv_set_names,
                             TextureReader& textures, Diagnostics& diagnostics) {
    return MaterialReader(document, object).read(uv_set_names, textures, diagnostics);
}

} // namespace kiln::pipeline::fbx
