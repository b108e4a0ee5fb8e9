#include "cook/model/model_file.hpp"

#include <bit>

#include "cook/properties.hpp"
#include "schemas/model_generated.h"

namespace kiln::pipeline {
namespace {

using flatbuffers::FlatBufferBuilder;

auto add_node_table(FlatBufferBuilder& builder, const SourceNode& node) {
    const auto name = builder.CreateString(node.name);
    return schema::CreateNode(builder, name, add_properties(builder, node.properties),
                              static_cast<schema::Visibility>(node.visibility));
}

auto add_mesh(FlatBufferBuilder& builder, const ModelTables::MeshEntry& mesh) {
    return schema::CreateMeshReferenceDirect(builder, mesh.path.c_str(), mesh.lod_count, mesh.slot_count,
                                             mesh.joint_count, mesh.morph_target_count);
}

auto add_blend_shape(FlatBufferBuilder& builder, const BlendShape& shape) {
    return schema::CreateBlendShape(builder, builder.CreateSharedString(shape.name.data(), shape.name.size()),
                                    shape.node, shape.weight, shape.least_weight, shape.most_weight, shape.reach);
}

auto add_morph(FlatBufferBuilder& builder, const decltype(ModelTables::morphs)::value_type& morph) {
    return schema::CreateMorph(builder, morph.first.first, morph.first.second,
                               add_structs<schema::ShapeTarget>(builder, morph.second));
}

auto add_lod(FlatBufferBuilder& builder, const ModelTables::LodEntry& lod) {
    return schema::CreateModelLod(builder, lod.error, lod.triangles, add_structs<schema::Part>(builder, lod.parts));
}

auto add_skin(FlatBufferBuilder& builder, const ModelTables::SkinEntry& skin) {
    const auto joints = builder.CreateVector(skin.joints);
    return schema::CreateSkin(builder, joints, add_structs<schema::Matrix>(builder, skin.inverse_binds));
}

auto add_tag(FlatBufferBuilder& builder, const ModelTables::TagEntry& tag) {
    const auto offset = std::bit_cast<schema::Transform>(tag.offset);
    return schema::CreateTagDirect(builder, tag.name.c_str(), tag.node, &offset);
}

auto add_variant(FlatBufferBuilder& builder, const ModelTables::VariantEntry& variant) {
    return schema::CreateVariantDirect(builder, variant.name.c_str(), &variant.materials);
}

auto add_collision_shape(FlatBufferBuilder& builder, const CookedShape& shape) {
    const auto vertices = add_structs<schema::Vec3>(builder, shape.vertices);
    const auto indices = builder.CreateVector(shape.indices);
    const auto bvh = add_structs<schema::TreeNode>(builder, shape.bvh);
    const auto placement = std::bit_cast<schema::Transform>(shape.placement);
    const auto half_size = std::bit_cast<schema::Vec3>(shape.half_size);
    const auto bounds = std::bit_cast<schema::Box>(shape.bounds);
    return schema::CreateCollisionShape(builder, static_cast<schema::ShapeKind>(shape.kind), shape.node, &placement,
                                        &half_size, vertices, indices, &bounds, bvh);
}

/// Adding zero turns -0 into 0, so that equal values have equal bytes.
schema::Aim to_stored(const Aim& aim) {
    return std::bit_cast<schema::Aim>(Aim{aim.position + 0.0F, aim.forward + 0.0F, aim.up + 0.0F});
}

auto add_light(FlatBufferBuilder& builder, const ModelLight& light) {
    const schema::Aim aim = to_stored(light.aim);
    const auto color = std::bit_cast<schema::Vec3>(light.color);
    return schema::CreateModelLight(builder, light.node, &aim, static_cast<schema::LightKind>(light.kind), &color,
                                    light.intensity, light.range, light.inner_angle, light.outer_angle);
}

auto add_camera(FlatBufferBuilder& builder, const ModelCamera& camera) {
    const schema::Aim aim = to_stored(camera.aim);
    return schema::CreateModelCamera(builder, camera.node, &aim, camera.field_of_view, camera.parallel_height,
                                     camera.aspect, camera.near_distance, camera.far_distance);
}

/// Returns the lights or the cameras of all nodes.
template <class Object>
std::vector<Object> gather(const SourceScene& scene, std::vector<Object> SourceNode::* member) {
    std::vector<Object> all;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        for (const Object& object : scene.nodes[node].*member) {
            all.emplace_back(object).node = node;
        }
    }
    return all;
}

auto add_texture(FlatBufferBuilder& builder, TextureRole role, const CookedTexture& texture) {
    const TextureSampling& sampling = texture.sampling;
    const auto u_row = std::bit_cast<schema::Vec3>(sampling.u_row);
    const auto v_row = std::bit_cast<schema::Vec3>(sampling.v_row);
    return schema::CreateMaterialTexture(
        builder, static_cast<schema::TextureRole>(role), builder.CreateSharedString(texture.path), sampling.uv_set,
        sampling.channel, static_cast<schema::Wrap>(sampling.wrap_u), static_cast<schema::Wrap>(sampling.wrap_v),
        &u_row, &v_row, static_cast<schema::Filter>(sampling.mag_filter),
        static_cast<schema::Filter>(sampling.min_filter), static_cast<schema::MipFilter>(sampling.mip_filter));
}

flatbuffers::Offset<schema::MaterialExtensions> add_extensions(FlatBufferBuilder& builder,
                                                               const CookedMaterial& material) {
    if (!material.has_extensions()) {
        return {};
    }
    const auto textures =
        add_tables(builder, material.extension_textures, [](FlatBufferBuilder& to, const auto& entry) {
            return schema::CreateExtensionTexture(to, static_cast<schema::ExtensionRole>(entry.first),
                                                  add_texture(to, TextureRole::BaseColor, entry.second));
        });
    const ExtensionFactors& own = material.extensions;
    const auto tint = std::bit_cast<schema::Vec3>(own.specular_tint);
    const auto attenuation = std::bit_cast<schema::Vec3>(own.attenuation_color);
    const auto sheen = std::bit_cast<schema::Vec3>(own.sheen_color);
    return schema::CreateMaterialExtensions(builder, own.unlit, own.ior, own.specular_strength, &tint, own.transmission,
                                            own.thickness, own.attenuation_distance, &attenuation, own.dispersion,
                                            own.clearcoat, own.clearcoat_roughness, own.clearcoat_normal_scale, &sheen,
                                            own.sheen_roughness, own.iridescence, own.iridescence_ior,
                                            own.iridescence_thickness_min, own.iridescence_thickness_max,
                                            own.anisotropy, own.anisotropy_rotation, textures);
}

auto add_material(FlatBufferBuilder& builder, const CookedMaterial& material) {
    const auto name = builder.CreateString(material.name);
    const auto textures = add_tables(builder, material.textures, [](FlatBufferBuilder& to, const auto& entry) {
        return add_texture(to, entry.first, entry.second);
    });
    const auto extensions = add_extensions(builder, material);
    const auto properties = add_properties(builder, material.properties);
    const auto base_color = std::bit_cast<schema::Vec4>(material.base_color);
    const auto emissive = std::bit_cast<schema::Vec3>(material.emissive);
    const auto specular = std::bit_cast<schema::Vec3>(material.specular);
    return schema::CreateMaterial(builder, name, &base_color, &emissive, &specular, material.metallic,
                                  material.roughness, material.normal_scale,
                                  static_cast<schema::AlphaMode>(material.alpha_mode), material.alpha_cutoff,
                                  material.two_sided, textures, properties, material.occlusion_strength, extensions);
}

std::size_t payload_size(const SourceScene& scene, const ModelTables& tables) {
    constexpr std::size_t per_entry = 128;
    std::size_t size =
        (tables.slot_materials.size() + tables.variants.size() * tables.materials.size()) * sizeof(std::uint32_t) +
        (tables.materials.size() + tables.meshes.size() + tables.blend_shapes.size()) * per_entry;
    for (const auto& [key, targets] : tables.morphs) {
        size += targets.size() * sizeof(ShapeTarget);
    }
    for (const SourceNode& node : scene.nodes) {
        size += per_entry * (1 + node.lights.size() + node.cameras.size()) + node.name.size();
        for (const SourceProperty& property : node.properties) {
            size += per_entry + property.name.size() + property.text.size() + property.numbers.size() * sizeof(double);
        }
    }
    for (const ModelTables::LodEntry& lod : tables.lods) {
        size += lod.parts.size() * sizeof(Part);
    }
    for (const ModelTables::SkinEntry& skin : tables.skins) {
        size += skin.joints.size() * per_entry;
    }
    for (std::size_t index = 0; tables.collision_shapes && index < tables.collision_shapes->size(); ++index) {
        const CookedShape& shape = (*tables.collision_shapes)[index];
        size += 2 * per_entry + std::span(shape.vertices).size_bytes() + std::span(shape.indices).size_bytes() +
                std::span(shape.bvh).size_bytes();
    }
    return size;
}

} // namespace

Bytes write_model(const SourceScene& scene, const ModelTables& tables, const Extents& extents, const glm::dvec3& origin,
                  const Limits& limits) {
    std::vector<std::int32_t> parents;
    std::vector<Transform> transforms;
    for (const SourceNode& node : scene.nodes) {
        parents.push_back(node.parent == no_index ? -1 : static_cast<std::int32_t>(node.parent));
        transforms.push_back(to_float(node.transform));
    }
    // A statement each, since compilers differ in the order in which they evaluate arguments.
    FlatBufferBuilder builder = start_file(payload_size(scene, tables), limits);
    const auto nodes = add_tables(builder, scene.nodes, add_node_table);
    const auto parent_list = builder.CreateVector(parents);
    const auto rest_pose = add_structs<schema::Transform>(builder, transforms);
    const auto joint_bounds = add_structs<schema::Box>(builder, extents.boxes);
    const auto meshes = add_tables(builder, tables.meshes, add_mesh);
    const auto lods = add_tables(builder, tables.lods, add_lod);
    const auto slot_materials = builder.CreateVector(tables.slot_materials);
    const auto materials = add_tables(builder, tables.materials, add_material);
    const auto skins = add_tables(builder, tables.skins, add_skin);
    const auto tags = add_tables(builder, tables.tags, add_tag);
    const auto add_if_any = [&builder](const auto& items, auto add) {
        return items.empty() ? 0 : add_tables(builder, items, add);
    };
    const auto variants = add_if_any(tables.variants, add_variant);
    const auto lights = add_if_any(gather(scene, &SourceNode::lights), add_light);
    const auto cameras = add_if_any(gather(scene, &SourceNode::cameras), add_camera);
    const auto blend_shapes = add_if_any(tables.blend_shapes, add_blend_shape);
    const auto morphs = add_if_any(tables.morphs, add_morph);
    const auto collision_shapes =
        tables.collision_shapes ? add_tables(builder, *tables.collision_shapes, add_collision_shape) : 0;
    const bool hides = std::any_of(scene.nodes.begin(), scene.nodes.end(),
                                   [](const SourceNode& node) { return node.visibility != Visibility::Shown; });
    const auto bounds = std::bit_cast<schema::Box>(extents.shown);
    const auto full_bounds = std::bit_cast<schema::Box>(extents.model);
    const auto stored_origin = std::bit_cast<schema::Origin>(origin);
    schema::FinishModelBuffer(
        builder, schema::CreateModel(builder, nodes, parent_list, rest_pose, joint_bounds, meshes, lods, slot_materials,
                                     materials, skins, &bounds, &stored_origin, tags, variants, lights, cameras,
                                     hides ? &full_bounds : nullptr, blend_shapes, morphs, collision_shapes));
    return seal(builder, hides ? format::hidden_nodes_version : format::first_version);
}

} // namespace kiln::pipeline
