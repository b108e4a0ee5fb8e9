#include "export/gltf/textures.hpp"
#include "format/extension_fields.hpp"

namespace kiln::pipeline::gltf_export {
namespace {

/// Sets a texture of an object, unless it is null. `scale_key` names its number, if it has one.
void set_texture(Json& object, std::string_view key, Json info, const char* scale_key = nullptr, float scale = 1.0F) {
    if (info.is_null()) {
        return;
    }
    if (scale != 1.0F) {
        info[scale_key] = scale;
    }
    object[std::string(key)] = std::move(info);
}

/// glTF has the colour of highlights only as the tint of a dielectric's reflection, for which a half is neutral.
MaterialExtensions extensions_with_specular(const Model& model, std::size_t index) {
    const Material material = model.material(index);
    MaterialExtensions extensions = model.material_extensions(index).value_or(MaterialExtensions());
    if (material.specular != glm::vec3(0.0F)) {
        extensions.specular_tint *= glm::max(2.0F * material.specular, 0.0F);
        auto& tint = extensions.textures[static_cast<std::size_t>(ExtensionRole::SpecularTint)];
        tint = tint ? tint : material.texture(TextureRole::Specular);
    }
    extensions.ior = extensions.ior == 0.0F ? 0.0F : std::max(extensions.ior, 1.0F);
    return extensions;
}

void write_extensions(const MaterialExtensions& extensions, TextureWriter& textures, GltfFile& file, Json& json) {
    const auto owner_of = [&](const auto& field) -> Json& {
        return file.extension(json, fmt::format("KHR_materials_{}", field.extension));
    };
    const ExtensionFactors usual;
    if (extensions.unlit) {
        file.extension(json, "KHR_materials_unlit");
    }
    for (const auto& field : format::extension_numbers) {
        if (!field.key.empty() && extensions.*field.member != usual.*field.member) {
            owner_of(field)[std::string(field.key)] = extensions.*field.member;
        }
    }
    for (const auto& field : format::extension_colors) {
        if (extensions.*field.member != usual.*field.member) {
            owner_of(field)[std::string(field.key)] = to_json(extensions.*field.member);
        }
    }
    for (std::size_t role = 0; role < extension_role_count; ++role) {
        const format::ExtensionTextureInfo& info = format::extension_textures[role];
        const TextureWriter::Input& texture = extensions.textures[role];
        if (!texture) {
            continue;
        }
        if (static_cast<ExtensionRole>(role) == ExtensionRole::ClearcoatNormal) {
            set_texture(owner_of(info), info.key, textures.normal_map(texture), "scale",
                        extensions.clearcoat_normal_scale);
        } else if (info.channel < 0 || info.channel == texture->sampling.channel) {
            set_texture(owner_of(info), info.key, textures.whole(texture));
        } else {
            std::array<TextureWriter::Input, 4> channels;
            channels[info.channel] = texture;
            set_texture(owner_of(info), info.key, textures.packed(channels));
        }
    }
}

void warn_of_unlike_mappings(const Material& material, Diagnostics& diagnostics) {
    for (const auto& [first_role, second_role] : {std::pair(TextureRole::BaseColor, TextureRole::Opacity),
                                                  std::pair(TextureRole::Roughness, TextureRole::Metallic)}) {
        const auto mapping = [](const TextureSampling& sampling) {
            return std::tuple(sampling.uv_set, sampling.u_row, sampling.v_row);
        };
        if (const auto &first = material.texture(first_role), &second = material.texture(second_role);
            first && second && mapping(first->sampling) != mapping(second->sampling)) {
            diagnostics.warn(
                Code::FeatureDropped,
                fmt::format(
                    "glTF has one image for the {0} and the {1} of material '{2}', so the {1} gets the UVs of the {0}; "
                    "give both the same mapping",
                    to_string(first_role), to_string(second_role), material.name));
        }
    }
}

Json write_material(const Material& material, TextureWriter& textures, GltfFile& file) {
    Json pbr = {{"baseColorFactor", to_json(glm::clamp(material.base_color, 0.0F, 1.0F))},
                {"metallicFactor", std::clamp(material.metallic, 0.0F, 1.0F)},
                {"roughnessFactor", std::clamp(material.roughness, 0.0F, 1.0F)}};
    set_texture(
        pbr, "baseColorTexture",
        textures.with_opacity(material.texture(TextureRole::BaseColor), material.texture(TextureRole::Opacity)));
    set_texture(pbr, "metallicRoughnessTexture",
                textures.packed(
                    {std::nullopt, material.texture(TextureRole::Roughness), material.texture(TextureRole::Metallic)}));
    Json json = {
        {"name", material.name}, {"pbrMetallicRoughness", std::move(pbr)}, {"doubleSided", material.two_sided}};
    set_texture(json, "normalTexture", textures.normal_map(material.texture(TextureRole::Normal)), "scale",
                material.normal_scale);
    set_texture(json, "occlusionTexture", textures.packed({material.texture(TextureRole::Occlusion)}), "strength",
                std::clamp(material.occlusion_strength, 0.0F, 1.0F));
    set_texture(json, "emissiveTexture", textures.whole(material.texture(TextureRole::Emissive)));
    const float strength = std::max({material.emissive.r, material.emissive.g, material.emissive.b, 1.0F});
    json["emissiveFactor"] = to_json(glm::max(material.emissive / strength, 0.0F));
    if (strength > 1.0F) {
        file.extension(json, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
    }
    if (material.alpha_mode == AlphaMode::Cutout) {
        json["alphaMode"] = "MASK";
        json["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0F);
    } else if (material.alpha_mode == AlphaMode::Blend) {
        json["alphaMode"] = "BLEND";
    }
    set_extras(json, material.properties);
    return json;
}

} // namespace

void write_materials(const ModelFiles& source, GltfFile& file, Diagnostics& diagnostics) {
    const Model& model = source.model();
    TextureWriter textures(source, file);
    for (std::size_t index = 0; index < model.material_count(); ++index) {
        warn_of_unlike_mappings(model.material(index), diagnostics);
        Json json = write_material(model.material(index), textures, file);
        write_extensions(extensions_with_specular(model, index), textures, file, json);
        file.add("materials", std::move(json));
    }
    for (std::size_t variant = 0; variant < model.variant_count(); ++variant) {
        file.extension(file.root(), "KHR_materials_variants")["variants"].push_back(
            {{"name", model.variant(variant).name}});
    }
}

} // namespace kiln::pipeline::gltf_export
