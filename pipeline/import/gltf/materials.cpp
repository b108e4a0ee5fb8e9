#include "import/gltf/materials.hpp"

#include "base/paths.hpp"
#include "base/portable_math.hpp"
#include "format/extension_fields.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::gltf {
namespace {

void read_sampler(const Value& sampler, TextureSampling& sampling) {
    // The numbers are OpenGL's.
    constexpr std::size_t clamp_to_edge = 33071;
    constexpr std::size_t mirrored_repeat = 33648;
    constexpr std::size_t nearest = 9728;
    constexpr std::size_t linear = 9729;
    constexpr std::size_t nearest_mipmap_linear = 9986;
    constexpr std::size_t linear_mipmap_linear = 9987;
    const auto wrap = [](std::size_t mode) {
        return mode == clamp_to_edge ? Wrap::Clamp : mode == mirrored_repeat ? Wrap::Mirror : Wrap::Repeat;
    };
    sampling.wrap_u = wrap(sampler["wrapS"].whole(0));
    sampling.wrap_v = wrap(sampler["wrapT"].whole(0));
    const std::size_t minifying = sampler["minFilter"].whole(linear_mipmap_linear);
    sampling.mag_filter =
        sampler["magFilter"].whole(linear) == nearest ? TextureFilter::Nearest : TextureFilter::Linear;
    sampling.min_filter = minifying % 2 == 0 ? TextureFilter::Nearest : TextureFilter::Linear;
    sampling.mip_filter = minifying <= linear                 ? MipFilter::Off
                          : minifying < nearest_mipmap_linear ? MipFilter::Nearest
                                                              : MipFilter::Linear;
}

void read_uv_transform(const Value& transform, TextureSampling& sampling) {
    // The rotation is counter-clockwise in the image, where v runs downwards.
    set_uv_transform(sampling, transform["scale"].vector(glm::dvec2(1.0)),
                     -transform["rotation"].number(0.0) * (180 / portable::pi),
                     transform["offset"].vector(glm::dvec2(0.0)));
    flip_v(sampling);
}

} // namespace

MaterialReader::MaterialReader(Document& document, SourceScene& scene) : document_(document), scene_(scene) {
    for (const Value& variant : document.root().extension("KHR_materials_variants")["variants"].elements()) {
        scene.variants.emplace_back(variant["name"].text());
    }
}

std::uint32_t MaterialReader::material_of(const Value& primitive) {
    const Value names = document_.root().extension("KHR_materials_variants")["variants"];
    std::vector<std::uint32_t> variants;
    for (const Value& mapping : primitive.extension("KHR_materials_variants")["mappings"].elements()) {
        variants.resize(names.size(), no_index);
        for (const Value& variant : mapping["variants"].elements()) {
            const std::size_t index = variant.index_into(names);
            variants[index] = add(mapping["material"], {});
        }
    }
    return add(primitive["material"], std::move(variants));
}

std::uint32_t MaterialReader::add(const Value& index, std::vector<std::uint32_t> variants) {
    const Value json = index ? document_.at("materials", index) : Value();
    const auto [entry, is_new] = materials_.try_emplace({index ? std::optional(index.whole()) : std::nullopt, variants},
                                                        scene_.materials.size());
    if (is_new) {
        document_.charge(sizeof(SourceMaterial) + scene_.variants.size() * sizeof(std::uint32_t));
        const std::string fallback = index ? fmt::format("material{}", index.whole()) : "default";
        scene_.materials.push_back(read(json, std::string(json["name"].text(fallback))));
        scene_.materials.back().variants = std::move(variants);
    }
    return entry->second;
}

SourceMaterial MaterialReader::read(const Value& json, std::string name) {
    SourceMaterial material;
    material.name = std::move(name);
    material.properties = json["extras"].properties();
    const std::string_view mode = json["alphaMode"].text();
    material.alpha_mode = mode == "MASK" ? AlphaMode::Cutout : mode == "BLEND" ? AlphaMode::Blend : AlphaMode::Opaque;
    material.alpha_cutoff = json["alphaCutoff"].factor(0.5F);
    material.two_sided = json["doubleSided"].flag(false);
    material.emissive = json["emissiveFactor"].vector(glm::dvec3(0.0)) *
                        json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1.0);
    material.texture(TextureRole::Emissive) = read_texture(json["emissiveTexture"], material.name);
    material.texture(TextureRole::Normal) = read_texture(json["normalTexture"], material.name);
    material.normal_scale = json["normalTexture"]["scale"].factor(1.0F);
    material.texture(TextureRole::Occlusion) = read_texture(json["occlusionTexture"], material.name);
    material.occlusion_strength = json["occlusionTexture"]["strength"].factor(1.0F);
    read_extensions(json, material);
    if (const Value other = json.extension("KHR_materials_pbrSpecularGlossiness")) {
        read_specular_glossiness(other, material);
        return material;
    }
    const Value pbr = json["pbrMetallicRoughness"];
    material.base_color = pbr["baseColorFactor"].vector(glm::dvec4(1.0));
    material.metallic = pbr["metallicFactor"].factor(1.0F);
    material.roughness = pbr["roughnessFactor"].factor(1.0F);
    material.texture(TextureRole::BaseColor) = read_texture(pbr["baseColorTexture"], material.name);
    material.texture(TextureRole::Roughness) = read_texture(pbr["metallicRoughnessTexture"], material.name, 1);
    material.texture(TextureRole::Metallic) = read_texture(pbr["metallicRoughnessTexture"], material.name, 2);
    return material;
}

void MaterialReader::read_extensions(const Value& json, SourceMaterial& material) {
    const auto value_of = [&json](const auto& field) {
        return json.extension(std::string("KHR_materials_").append(field.extension))[field.key];
    };
    ExtensionFactors& factors = material.extensions;
    factors.unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));
    for (const auto& field : format::extension_numbers) {
        factors.*field.member = value_of(field).factor(factors.*field.member);
    }
    for (const auto& field : format::extension_colors) {
        factors.*field.member = value_of(field).vector(glm::dvec3(factors.*field.member));
    }
    for (std::size_t role = 0; role < extension_role_count; ++role) {
        const format::ExtensionTextureInfo& info = format::extension_textures[role];
        if (std::optional<SourceTexture> texture =
                read_texture(value_of(info), material.name, std::max(info.channel, 0))) {
            material.extension_textures.emplace(static_cast<ExtensionRole>(role), *std::move(texture));
        }
    }
    factors.clearcoat_normal_scale = value_of(format::info_of(ExtensionRole::ClearcoatNormal))["scale"].factor(1.0F);
}

/// This is the exact conversion that KHR_materials_specular describes: a dielectric whose tint is its reflectance.
void MaterialReader::read_specular_glossiness(const Value& json, SourceMaterial& material) {
    const float glossiness = json["glossinessFactor"].factor(1.0F);
    material.base_color = json["diffuseFactor"].vector(glm::dvec4(1.0));
    material.texture(TextureRole::BaseColor) = read_texture(json["diffuseTexture"], material.name);
    material.roughness = 1.0F - glossiness;
    material.extensions.ior = 0.0F;
    material.extensions.specular_tint = json["specularFactor"].vector(glm::dvec3(1.0));
    if (std::optional<SourceTexture> texture = read_texture(json["specularGlossinessTexture"], material.name)) {
        material.extension_textures[ExtensionRole::SpecularTint] = *texture;
        texture->sampling.channel = 3;
        texture->inverse_factor = glossiness;
        material.texture(TextureRole::Roughness) = std::move(texture);
    }
}

std::optional<SourceTexture> MaterialReader::read_texture(const Value& info, const std::string& material, int channel) {
    if (!info) {
        return std::nullopt;
    }
    const Value json = document_.at("textures", info["index"]);
    // A PNG or JPEG beside one of the others is the original.
    Value source = json["source"];
    for (const std::string_view name : {"EXT_texture_webp", "MSFT_texture_dds"}) {
        source = source ? source : json.extension(name)["source"];
    }
    if (!source) {
        document_.context().diagnostics.warn(
            Code::TextureUnusable,
            fmt::format(
                "a texture of material '{}' has no image in a format that kiln reads; export it with PNG images",
                material));
        return std::nullopt;
    }
    SourceTexture texture;
    read_image(document_.at("images", source), texture);
    read_sampler(json["sampler"] ? document_.at("samplers", json["sampler"]) : Value(), texture.sampling);
    const Value transform = info.extension("KHR_texture_transform");
    read_uv_transform(transform, texture.sampling);
    texture.sampling.channel = static_cast<std::uint8_t>(channel);
    texture.uv_set = fmt::format("TEXCOORD_{}", transform["texCoord"].whole(info["texCoord"].whole(0)));
    return texture;
}

void MaterialReader::read_image(const Value& image, SourceTexture& texture) {
    if (image["uri"] && !image["uri"].text().starts_with("data:")) {
        texture.references = {std::string(image["uri"].text())};
        return;
    }
    const auto [entry, is_new] = embedded_.try_emplace(image.id(), scene_.images.size());
    if (is_new) {
        const ByteSpan view =
            image["uri"] ? ByteSpan() : document_.bytes_of(document_.at("bufferViews", image["bufferView"]));
        document_.charge(view.size());
        scene_.images.push_back(
            {std::string(file_name_of(image["name"].text())),
             image["uri"] ? decode_data_uri(image["uri"]).value() : Bytes(view.begin(), view.end())});
    }
    texture.embedded = entry->second;
}

} // namespace kiln::pipeline::gltf
