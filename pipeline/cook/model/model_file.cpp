#include "cook/model/model_file.hpp"

#include <bit>

#include "cook/properties.hpp"
#include "schemas/model_generated.h"

namespace kiln::pipeline {
namespace {

using flatbuffers::FlatBufferBuilder;

auto add_node(FlatBufferBuilder& builder, const SourceNode& node) {
    const auto name = builder.CreateString(node.name);
    return schema::CreateNode(builder, name, add_properties(builder, node.properties));
}

auto add_mesh(FlatBufferBuilder& builder, const ModelTables::MeshEntry& mesh) {
    return schema::CreateMeshReferenceDirect(builder, mesh.path.c_str(), mesh.lod_count, mesh.slot_count,
                                             mesh.joint_count);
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

auto add_texture(FlatBufferBuilder& builder, const CookedTexture& texture) {
    const TextureSampling& sampling = texture.sampling;
    const auto u_row = std::bit_cast<schema::Vec3>(sampling.u_row);
    const auto v_row = std::bit_cast<schema::Vec3>(sampling.v_row);
    return schema::CreateMaterialTexture(builder, static_cast<schema::TextureRole>(texture.role),
                                         builder.CreateSharedString(texture.path), sampling.uv_set, sampling.channel,
                                         static_cast<schema::Wrap>(sampling.wrap_u),
                                         static_cast<schema::Wrap>(sampling.wrap_v), &u_row, &v_row);
}

auto add_material(FlatBufferBuilder& builder, const CookedMaterial& material) {
    const auto name = builder.CreateString(material.name);
    const auto textures = add_tables(builder, material.textures, add_texture);
    const auto properties = add_properties(builder, material.properties);
    const auto base_color = std::bit_cast<schema::Vec4>(material.base_color);
    const auto emissive = std::bit_cast<schema::Vec3>(material.emissive);
    const auto specular = std::bit_cast<schema::Vec3>(material.specular);
    return schema::CreateMaterial(builder, name, &base_color, &emissive, &specular, material.metallic,
                                  material.roughness, material.normal_scale,
                                  static_cast<schema::AlphaMode>(material.alpha_mode), material.alpha_cutoff,
                                  material.two_sided, textures, properties);
}

std::size_t payload_size(const SourceScene& scene, const ModelTables& tables) {
    constexpr std::size_t per_entry = 128;
    std::size_t size = tables.slot_materials.size() * sizeof(std::uint32_t) +
                       (tables.materials.size() + tables.meshes.size()) * per_entry;
    for (const SourceNode& node : scene.nodes) {
        size += per_entry + node.name.size();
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
    const auto nodes = add_tables(builder, scene.nodes, add_node);
    const auto parent_list = builder.CreateVector(parents);
    const auto rest_pose = add_structs<schema::Transform>(builder, transforms);
    const auto joint_bounds = add_structs<schema::Box>(builder, extents.boxes);
    const auto meshes = add_tables(builder, tables.meshes, add_mesh);
    const auto lods = add_tables(builder, tables.lods, add_lod);
    const auto slot_materials = builder.CreateVector(tables.slot_materials);
    const auto materials = add_tables(builder, tables.materials, add_material);
    const auto skins = add_tables(builder, tables.skins, add_skin);
    const auto tags = add_tables(builder, tables.tags, add_tag);
    const auto bounds = std::bit_cast<schema::Box>(extents.model);
    const auto stored_origin = std::bit_cast<schema::Origin>(origin);
    schema::FinishModelBuffer(
        builder, schema::CreateModel(builder, nodes, parent_list, rest_pose, joint_bounds, meshes, lods, slot_materials,
                                     materials, skins, &bounds, &stored_origin, tags));
    return seal(builder);
}

} // namespace kiln::pipeline
