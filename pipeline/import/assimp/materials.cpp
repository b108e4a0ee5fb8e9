#include <assimp/material.h>

#include "base/paths.hpp"
#include "base/portable_math.hpp"
#include "image/image.hpp"
#include "import/assimp/conversion.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::assimp {
namespace {

/// The first of a role's types that a material has is taken.
constexpr auto texture_types = std::to_array<std::pair<aiTextureType, TextureRole>>({
    {aiTextureType_DIFFUSE, TextureRole::BaseColor},
    {aiTextureType_BASE_COLOR, TextureRole::BaseColor},
    {aiTextureType_OPACITY, TextureRole::Opacity},
    {aiTextureType_NORMALS, TextureRole::Normal},
    {aiTextureType_NORMAL_CAMERA, TextureRole::Normal},
    {aiTextureType_HEIGHT, TextureRole::Normal},
    {aiTextureType_METALNESS, TextureRole::Metallic},
    {aiTextureType_DIFFUSE_ROUGHNESS, TextureRole::Roughness},
    {aiTextureType_SPECULAR, TextureRole::Specular},
    {aiTextureType_EMISSIVE, TextureRole::Emissive},
    {aiTextureType_EMISSION_COLOR, TextureRole::Emissive},
    {aiTextureType_AMBIENT_OCCLUSION, TextureRole::Occlusion},
    {aiTextureType_LIGHTMAP, TextureRole::Occlusion},
});

template <class Value>
std::optional<Value> get(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    Value value{};
    return material.Get(key, type, index, value) == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
}

std::optional<glm::vec4> get_color(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    const auto color = get<aiColor4D>(material, key, type, index);
    return color ? std::optional(glm::vec4(color->r, color->g, color->b, color->a)) : std::nullopt;
}

Wrap to_wrap(std::optional<int> mode) {
    if (mode == aiTextureMapMode_Mirror) {
        return Wrap::Mirror;
    }
    return mode.value_or(aiTextureMapMode_Wrap) == aiTextureMapMode_Wrap ? Wrap::Repeat : Wrap::Clamp;
}

/// Assimp turns UVs about the middle of the image, after scaling and before moving them.
void read_uv_transform(const aiMaterial& material, aiTextureType type, TextureSampling& sampling) {
    std::array<float, 5> numbers{};
    unsigned count = numbers.size();
    if (material.Get(AI_MATKEY_UVTRANSFORM(type, 0), numbers.data(), &count) != aiReturn_SUCCESS ||
        count != numbers.size()) {
        return;
    }
    const glm::dvec2 scale(numbers[2], numbers[3]);
    const double degrees = numbers[4] * (180.0 / portable::pi);
    const auto [sine, cosine] = portable::sine_cosine(degrees);
    const glm::dvec2 from_turning = 0.5 * glm::dvec2(1 - cosine + sine, 1 - cosine - sine);
    set_uv_transform(sampling, scale, degrees, glm::dvec2(numbers[0], numbers[1]) + scale * from_turning);
}

std::optional<SourceTexture> read_texture(const aiScene& source, const aiMaterial& material, aiTextureType type) {
    const auto path = get<aiString>(material, AI_MATKEY_TEXTURE(type, 0));
    if (!path || path->length == 0) {
        return std::nullopt;
    }
    SourceTexture texture{.references = {to_name(*path)}, .may_be_heights = type == aiTextureType_HEIGHT};
    if (const int embedded = source.GetEmbeddedTextureAndIndex(path->C_Str()).second; embedded >= 0) {
        texture.embedded = embedded;
    }
    texture.sampling.uv_set = get<int>(material, AI_MATKEY_UVWSRC(type, 0)).value_or(0) > 0 ? 1 : 0;
    texture.sampling.wrap_u = to_wrap(get<int>(material, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    texture.sampling.wrap_v = to_wrap(get<int>(material, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    read_uv_transform(material, type, texture.sampling);
    return texture;
}

void read_factors(const aiMaterial& source, SourceMaterial& material) {
    material.base_color = get_color(source, AI_MATKEY_COLOR_DIFFUSE).value_or(material.base_color);
    material.base_color.a = get<float>(source, AI_MATKEY_OPACITY).value_or(material.base_color.a);
    material.emissive = get_color(source, AI_MATKEY_COLOR_EMISSIVE).value_or(glm::vec4(0.0F)) *
                        get<float>(source, AI_MATKEY_EMISSIVE_INTENSITY).value_or(1.0F);
    material.specular = get_color(source, AI_MATKEY_COLOR_SPECULAR).value_or(glm::vec4(0.0F)) *
                        get<float>(source, AI_MATKEY_SHININESS_STRENGTH).value_or(1.0F);
    material.metallic = get<float>(source, AI_MATKEY_METALLIC_FACTOR).value_or(0.0F);
    material.roughness = get<float>(source, AI_MATKEY_ROUGHNESS_FACTOR)
                             .value_or(roughness_of_exponent(get<float>(source, AI_MATKEY_SHININESS).value_or(0.0F)));
    material.two_sided = get<int>(source, AI_MATKEY_TWOSIDED).value_or(0) != 0;
}

SourceMaterial read_material(const aiScene& source, const aiMaterial& stored, Diagnostics& diagnostics) {
    SourceMaterial material;
    material.name = to_name(get<aiString>(stored, AI_MATKEY_NAME).value_or(aiString()));
    if (material.name == AI_DEFAULT_MATERIAL_NAME || material.name == "%%%DEFAULT") {
        material.name = "default";
        return material;
    }
    read_factors(stored, material);
    for (const auto& [type, role] : texture_types) {
        if (!material.texture(role)) {
            material.texture(role) = read_texture(source, stored, type);
        }
    }
    for (const auto& [type, kind] :
         {std::pair(aiTextureType_DISPLACEMENT, "displacement map"), std::pair(aiTextureType_SHININESS, "gloss map"),
          std::pair(aiTextureType_REFLECTION, "reflection map")}) {
        if (stored.GetTextureCount(type) > 0) {
            warn_texture_dropped(diagnostics, material.name, kind);
        }
    }
    material.textures_replace_factors = true;
    return material;
}

EmbeddedImage read_embedded(const aiTexture& texture, const Limits& limits) {
    EmbeddedImage embedded{.name = std::string(file_name_of(to_name(texture.mFilename)))};
    if (texture.mHeight == 0) {
        const auto* bytes = reinterpret_cast<const std::byte*>(texture.pcData);
        embedded.bytes.assign(bytes, bytes + (bytes == nullptr ? 0 : texture.mWidth));
        return embedded;
    }
    limits.image_side.check(std::max(texture.mWidth, texture.mHeight), "pixels along an embedded image's side");
    Image image{texture.mWidth, texture.mHeight, {}, {}};
    for (const aiTexel& texel : std::span(texture.pcData, std::size_t{texture.mWidth} * texture.mHeight)) {
        image.texels.push_back({texel.r, texel.g, texel.b, texel.a});
    }
    embedded.bytes = write_png(image);
    return embedded;
}

} // namespace

void convert_materials(const aiScene& source, const ImportContext& context, SourceScene& scene) {
    for (const aiTexture* texture : std::span(source.mTextures, source.mNumTextures)) {
        scene.images.push_back(read_embedded(*texture, context.limits));
    }
    for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials)) {
        scene.materials.push_back(read_material(source, *material, context.diagnostics));
    }
}

} // namespace kiln::pipeline::assimp
