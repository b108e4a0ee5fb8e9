#include "materials.hpp"

namespace kiln::c {
namespace {

static_assert(texture_role_count == KILN_ROLE_COUNT && static_cast<int>(TextureRole::Occlusion) == KILN_ROLE_OCCLUSION);
static_assert(extension_role_count == std::extent_v<decltype(kiln_material_extensions::textures)>);

kiln_material_texture plain_sampling(const TextureSampling& own) {
    kiln_material_texture texture{.uv_set = own.uv_set,
                                  .channel = own.channel,
                                  .wrap_u = static_cast<std::uint8_t>(own.wrap_u),
                                  .wrap_v = static_cast<std::uint8_t>(own.wrap_v),
                                  .mag_filter = static_cast<std::uint8_t>(own.mag_filter),
                                  .min_filter = static_cast<std::uint8_t>(own.min_filter),
                                  .mip_filter = static_cast<std::uint8_t>(own.mip_filter)};
    store(own.u_row, texture.u_row);
    store(own.v_row, texture.v_row);
    return texture;
}

kiln_material_texture stored_texture(const std::optional<MaterialTexture>& own) {
    kiln_material_texture texture = plain_sampling(own ? own->sampling : TextureSampling());
    texture.path = own ? c_string(own->path) : nullptr;
    return texture;
}

kiln_material_texture drawn_texture(const SurfaceTexture& own, const Drawn<Texture>& drawn) {
    kiln_material_texture texture = plain_sampling(own.sampling);
    texture.texture = reinterpret_cast<const kiln_texture*>(drawn.resource);
    texture.id = std::bit_cast<kiln_hash>(drawn.id);
    return texture;
}

kiln_material plain_factors(const MaterialFactors& own, AlphaMode mode, std::string_view name, Properties properties) {
    kiln_material material{.name = c_string(name),
                           .properties = plain_properties(properties),
                           .metallic = own.metallic,
                           .roughness = own.roughness,
                           .normal_scale = own.normal_scale,
                           .alpha_cutoff = own.alpha_cutoff,
                           .occlusion_strength = own.occlusion_strength,
                           .alpha_mode = number_of(mode),
                           .two_sided = own.two_sided};
    store(own.base_color, material.base_color);
    store(own.emissive, material.emissive);
    store(own.specular, material.specular);
    return material;
}

kiln_material_extensions plain_factors(const ExtensionFactors& own) {
    kiln_material_extensions extensions{.unlit = own.unlit,
                                        .ior = own.ior,
                                        .specular_strength = own.specular_strength,
                                        .transmission = own.transmission,
                                        .thickness = own.thickness,
                                        .attenuation_distance = own.attenuation_distance,
                                        .dispersion = own.dispersion,
                                        .clearcoat = own.clearcoat,
                                        .clearcoat_roughness = own.clearcoat_roughness,
                                        .clearcoat_normal_scale = own.clearcoat_normal_scale,
                                        .sheen_roughness = own.sheen_roughness,
                                        .iridescence = own.iridescence,
                                        .iridescence_ior = own.iridescence_ior,
                                        .iridescence_thickness_min = own.iridescence_thickness_min,
                                        .iridescence_thickness_max = own.iridescence_thickness_max,
                                        .anisotropy = own.anisotropy,
                                        .anisotropy_rotation = own.anisotropy_rotation};
    store(own.specular_tint, extensions.specular_tint);
    store(own.attenuation_color, extensions.attenuation_color);
    store(own.sheen_color, extensions.sheen_color);
    return extensions;
}

Properties viewed(const kiln_properties* properties) {
    return std::bit_cast<Properties>(properties);
}

kiln_property plain_property(const Property& own) {
    return {c_string(own.name), c_string(own.text), array_of<double>(own.numbers), count_of(own.numbers)};
}

} // namespace

const kiln_properties* plain_properties(Properties properties) {
    return std::bit_cast<const kiln_properties*>(properties);
}

kiln_material plain_material(const Material& own) {
    kiln_material material = plain_factors(own, own.alpha_mode, own.name, own.properties);
    std::ranges::transform(own.textures, material.textures, stored_texture);
    return material;
}

kiln_material plain_material(const DrawMaterial& own) {
    kiln_material material = plain_factors(*own.surface, own.surface->alpha_mode, own.name, own.properties);
    material.id = own.id;
    material.has_extensions = own.surface->extensions != nullptr;
    std::ranges::transform(own.surface->textures, own.textures, material.textures, drawn_texture);
    return material;
}

kiln_material_extensions plain_extensions(const MaterialExtensions& own) {
    kiln_material_extensions extensions = plain_factors(own);
    std::ranges::transform(own.textures, extensions.textures, stored_texture);
    return extensions;
}

kiln_material_extensions plain_extensions(const DrawMaterial& own) {
    if (!own.surface->extensions) {
        return plain_extensions(MaterialExtensions());
    }
    kiln_material_extensions extensions = plain_factors(*own.surface->extensions);
    std::ranges::transform(own.surface->extensions->textures, own.extension_textures, extensions.textures,
                           drawn_texture);
    return extensions;
}

} // namespace kiln::c

using namespace kiln;
using namespace kiln::c;

uint32_t kiln_properties_count(const kiln_properties* properties) {
    return count_of(viewed(properties));
}

kiln_status kiln_properties_get(const kiln_properties* properties, uint32_t index, kiln_property* property) {
    return guarded(__func__, [&] {
        const Properties own = viewed(properties);
        *given(property) = plain_property(own[below(index, own.size(), "the property")]);
    });
}

kiln_status kiln_properties_find(const kiln_properties* properties, const char* name, kiln_property* property) {
    return guarded(__func__, [&] {
        const std::optional<Property> found = viewed(properties).find(given(name));
        if (!found) {
            fail(KILN_NOT_FOUND, name, "there is no such property");
        }
        *given(property) = plain_property(*found);
    });
}
