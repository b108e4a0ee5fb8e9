#include "prepared_view.hpp"

#include <algorithm>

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
    const bool blends = surface.alpha_mode == AlphaMode::Blend;
    PreparedMaterial prepared{.variant = pass, .two_sided = surface.two_sided || pass.depth_only};
    Variant& variant = prepared.variant;
    variant.blended = blends && !pass.depth_only;
    variant.cutout = surface.alpha_mode != AlphaMode::Opaque && !variant.blended;
    variant.both_sides = variant.blended && surface.two_sided;
    MaterialBlock block{surface.base_color, surface.emissive,     blends ? blended_cutoff : surface.alpha_cutoff,
                        surface.specular,   surface.normal_scale, surface.metallic,
                        surface.roughness};
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        if (!is_read(material, role, pass)) {
            continue;
        }
        const TextureSampling& sampling = surface.textures[role].sampling;
        const bool has_color = surface.ground ? role < Ground::most_layers : is_color(role);
        const bool decodes = has_color && is_decoded_in_shaders(material.textures[role].resource->format());
        block.samplings[role] = {sampling.u_row, static_cast<float>(sampling.uv_set), sampling.v_row,
                                 static_cast<float>(has_color ? int{decodes} : sampling.channel % 4)};
        prepared.textures[role] = device.memory.name_of(material.textures[role].id);
        prepared.samplers[role] = device.samplers.for_material(sampling);
        variant.roles |= static_cast<std::uint8_t>(1U << role);
        variant.decodes_srgb = variant.decodes_srgb || decodes;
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
    }
}

void PreparedView::prepare(Device& device, const Variant& pass) {
    block = device.frame.write_value(to_clip);
    matrices = device.frame.write(std::as_bytes(list.matrices()));
    first_bones = device.frame.write(std::as_bytes(list.first_bones()));
    bones = device.settings.skinning == Skinning::Gpu ? device.frame.write(std::as_bytes(list.bones())) : Slice();
    materials.clear();
    materials.reserve(list.materials().size());
    for (const DrawMaterial& material : list.materials()) {
        materials.push_back(prepare_material(device, material, pass));
    }
}

} // namespace kiln::render
