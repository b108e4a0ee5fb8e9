#include "prepared_view.hpp"

#include <algorithm>
#include <cstring>

#include "format/extension_fields.hpp"

namespace kiln::render {
namespace {

bool is_read(const DrawMaterial& material, std::size_t number, const Variant& pass) {
    const auto role = static_cast<TextureRole>(number);
    const Texture* texture = material.textures[number].resource;
    const bool has_holes = material.surface->alpha_mode != AlphaMode::Opaque;
    if (texture == nullptr || texture->face_count() != 1) {
        return false;
    }
    if (material.surface->ground) {
        return !pass.depth_only && number <= Ground::shadow_texture;
    }
    return role == TextureRole::Opacity     ? has_holes
           : role == TextureRole::BaseColor ? has_holes || !pass.depth_only
                                            : !pass.depth_only;
}

bool is_read(const DrawMaterial& material, ExtensionRole role, const Variant& pass) {
    const Texture* texture = material.extension_textures.empty()
                                 ? nullptr
                                 : material.extension_textures[static_cast<std::size_t>(role)].resource;
    return texture != nullptr && texture->face_count() == 1 &&
           (!pass.depth_only || role == ExtensionRole::Transmission);
}

MaterialBlock::Sampling to_block(const TextureSampling& sampling, bool has_color, const Texture& texture,
                                 Variant& variant) {
    const bool decodes = has_color && is_decoded_in_shaders(texture.format());
    variant.decodes_srgb = variant.decodes_srgb || decodes;
    return {sampling.u_row, static_cast<float>(sampling.uv_set), sampling.v_row,
            static_cast<float>(has_color ? int{decodes} : sampling.channel % 4)};
}

Transmission transmission_of(const Surface& surface) {
    // Less roughness than this blurs the background by less than a pixel.
    constexpr float smooth = 0.06F;
    const SurfaceExtensions& extensions = *surface.extensions;
    return extensions.transmission <= 0.0F || extensions.unlit         ? Transmission::Opaque
           : extensions.thickness > 0.0F || surface.roughness > smooth ? Transmission::Refracting
                                                                       : Transmission::Clear;
}

void add_extensions(Device& device, const DrawMaterial& material, PreparedMaterial& prepared) {
    const SurfaceExtensions& extensions = *material.surface->extensions;
    Variant& variant = prepared.variant;
    variant.transmission = transmission_of(*material.surface);
    if (variant.depth_only && variant.transmission == Transmission::Opaque) {
        return;
    }
    variant.extended = true;
    variant.unlit = extensions.unlit;
    variant.clearcoat = extensions.clearcoat > 0.0F;
    variant.sheen = extensions.sheen_color != glm::vec3(0.0F);
    const float ratio = (extensions.ior - 1) / (extensions.ior + 1);
    const float distance = extensions.attenuation_distance;
    ExtensionsBlock block{
        ratio * ratio * extensions.specular_tint,
        extensions.specular_strength,
        distance > 0.0F ? -glm::log(glm::max(extensions.attenuation_color, 1e-6F)) / distance : glm::vec3(0.0F),
        extensions.transmission,
        extensions.sheen_color,
        extensions.sheen_roughness,
        extensions.thickness,
        std::max(extensions.ior, 1.0F),
        extensions.clearcoat,
        extensions.clearcoat_roughness,
        extensions.clearcoat_normal_scale};
    for (std::size_t number = 0; number < drawn_extension_count; ++number) {
        if (const auto role = static_cast<ExtensionRole>(number); is_read(material, role, variant)) {
            const TextureSampling& sampling = extensions.textures[number].sampling;
            const Drawn<Texture>& texture = material.extension_textures[number];
            block.samplings[number] = to_block(sampling, format::info_of(role).is_color, *texture.resource, variant);
            prepared.extension_textures[number] = device.memory.name_of(texture.id);
            prepared.extension_samplers[number] = device.samplers.for_material(sampling);
            variant.extension_roles |= static_cast<std::uint16_t>(1U << number);
        }
    }
    prepared.extensions = device.frame.write_value(block);
}

bool is_color(std::size_t number) {
    const auto role = static_cast<TextureRole>(number);
    return role == TextureRole::BaseColor || role == TextureRole::Specular || role == TextureRole::Emissive;
}

/// Returns the number of its layers.
std::uint8_t add_ground(const Ground& ground, MaterialBlock& block) {
    const glm::vec3 size = ground.area.size();
    block.ground_area = {ground.area.min.x, ground.area.min.z, 1.0F / glm::max(glm::vec2(size.x, size.z), 1e-6F)};
    std::transform(ground.layers.begin(), ground.layers.end(), block.layers.begin(), [](const GroundLayer& layer) {
        return MaterialBlock::Layer{layer.color, 1 / std::max(layer.tile, 1e-6F), layer.slope, layer.height,
                                    layer.fade};
    });
    return static_cast<std::uint8_t>(std::clamp<std::size_t>(ground.layer_count, 1, Ground::most_layers));
}

PreparedMaterial prepare_material(Device& device, const DrawMaterial& material, const Variant& pass) {
    // What is more than half there casts a shadow.
    constexpr float blended_cutoff = 0.5F;
    const Surface& surface = *material.surface;
    const bool is_shaded = pass.channel == Channel::Shaded;
    const bool blends = surface.alpha_mode == AlphaMode::Blend && is_shaded;
    PreparedMaterial prepared{.variant = pass, .two_sided = surface.two_sided || pass.depth_only};
    Variant& variant = prepared.variant;
    variant.blended = blends && !pass.depth_only;
    variant.cutout = surface.alpha_mode == AlphaMode::Cutout || (blends && pass.depth_only);
    if (surface.extensions && is_shaded) {
        add_extensions(device, material, prepared);
    }
    variant.both_sides = variant.is_transparent() && surface.two_sided;
    MaterialBlock block{surface.base_color, surface.emissive,          blends ? blended_cutoff : surface.alpha_cutoff,
                        surface.specular,   surface.normal_scale,      surface.metallic,
                        surface.roughness,  surface.occlusion_strength};
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        if (!is_read(material, role, pass)) {
            continue;
        }
        const TextureSampling& sampling = surface.textures[role].sampling;
        const bool has_color = surface.ground ? role < Ground::most_layers : is_color(role);
        block.samplings[role] = to_block(sampling, has_color, *material.textures[role].resource, variant);
        prepared.textures[role] = device.memory.name_of(material.textures[role].id);
        prepared.samplers[role] = device.samplers.for_material(sampling);
        variant.roles |= static_cast<std::uint8_t>(1U << role);
    }
    variant.ground = surface.ground && !pass.depth_only ? add_ground(*surface.ground, block) : 0;
    prepared.block = device.frame.write_value(block);
    return prepared;
}

} // namespace

void PreparedView::want(VideoMemory& memory, const Variant& pass) const {
    for (const DrawBatch& batch : list.batches()) {
        if (batch.mesh.resource->lod(batch.lod).triangle_count() > 0) {
            memory.want(batch.mesh);
        }
    }
    for (const DrawMaterial& material : list.materials()) {
        for (std::size_t role = 0; role < texture_role_count; ++role) {
            if (is_read(material, role, pass)) {
                memory.want(material.textures[role]);
            }
        }
        for (std::size_t role = 0; role < drawn_extension_count; ++role) {
            if (is_read(material, static_cast<ExtensionRole>(role), pass)) {
                memory.want(material.extension_textures[role]);
            }
        }
    }
}

bool PreparedView::refracts() const {
    return std::any_of(materials.begin(), materials.end(), [](const PreparedMaterial& material) {
        return material.variant.transmission == Transmission::Refracting;
    });
}

void PreparedView::prepare(Device& device, const Variant& pass) {
    block = device.frame.write_value(to_clip);
    matrices = device.frame.write(std::as_bytes(list.matrices()));
    firsts = device.frame.fill(list.matrices().size() * sizeof(glm::uvec2), [this](std::byte* place) {
        const std::span<const std::uint32_t> first_bones = list.first_bones();
        const std::span<const std::uint32_t> first_weights = list.first_weights();
        for (std::size_t copy = 0; copy < first_bones.size(); ++copy, place += sizeof(glm::uvec2)) {
            const glm::uvec2 both(first_bones[copy], first_weights[copy]);
            std::memcpy(place, &both, sizeof both);
        }
    });
    const bool deforms_here = device.deforms_on_cpu();
    bones = deforms_here ? Slice() : device.frame.write(std::as_bytes(list.bones()));
    morph_weights = deforms_here ? Slice() : device.frame.write(std::as_bytes(list.morph_weights()));
    materials.clear();
    materials.reserve(list.materials().size());
    for (const DrawMaterial& material : list.materials()) {
        materials.push_back(prepare_material(device, material, pass));
    }
}

} // namespace kiln::render
