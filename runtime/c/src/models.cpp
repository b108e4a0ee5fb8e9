#include "handles.hpp"
#include "materials.hpp"

using namespace kiln;
using namespace kiln::c;

static_assert(static_cast<int>(ShapeKind::Mesh) == KILN_SHAPE_MESH);
static_assert(static_cast<int>(Visibility::HiddenAlone) == KILN_HIDDEN_ALONE);

kiln_status kiln_model_get_info(const kiln_model* model, kiln_model_info* info) {
    return guarded(__func__, [&] {
        const Model& own = viewed(model);
        *given(info) = {.bounds = std::bit_cast<kiln_box>(own.bounds()),
                        .node_count = number_of(own.node_count()),
                        .lod_count = number_of(own.lod_count()),
                        .mesh_count = number_of(own.mesh_count()),
                        .material_count = number_of(own.material_count()),
                        .skin_count = number_of(own.skin_count()),
                        .tag_count = number_of(own.tag_count()),
                        .variant_count = number_of(own.variant_count()),
                        .blend_shape_count = number_of(own.blend_shape_count()),
                        .collision_shape_count = number_of(own.collision_shape_count()),
                        .collides_as_drawn = own.collides_as_drawn()};
    });
}

kiln_status kiln_model_get_node(const kiln_model* model, uint32_t index, kiln_node* node) {
    return guarded(__func__, [&] {
        const Model& own = viewed(model);
        below(index, own.node_count(), "the node");
        *given(node) = {c_string(own.node_name(index)), plain_properties(own.node_properties(index)),
                        own.parents()[index], number_of(own.node_visibility(index)),
                        std::bit_cast<kiln_transform>(own.rest_pose()[index])};
    });
}

kiln_status kiln_model_find_node(const kiln_model* model, const char* name, uint32_t* index) {
    return guarded(__func__, [&] {
        const std::optional<std::size_t> node = viewed(model).find_node(given(name));
        if (!node) {
            fail(KILN_NOT_FOUND, name, "the model has no such node");
        }
        *given(index) = number_of(*node);
    });
}

kiln_status kiln_model_get_lod(const kiln_model* model, uint32_t index, kiln_model_lod* lod) {
    return guarded(__func__, [&] {
        const ModelLod own = viewed(model).lod(below(index, viewed(model).lod_count(), "the LOD"));
        *given(lod) = {own.error, count_of(own.parts), own.triangles};
    });
}

kiln_status kiln_model_get_part(const kiln_model* model, uint32_t lod, uint32_t index, kiln_part* part) {
    return guarded(__func__, [&] {
        const std::span<const Part> parts = viewed(model).lod(below(lod, viewed(model).lod_count(), "the LOD")).parts;
        const Part& own = parts[below(index, parts.size(), "the part")];
        const std::span<const std::uint32_t> materials = viewed(model).slot_materials(own);
        *given(part) = {own.node, own.mesh, own.mesh_lod, own.skin, materials.data(), count_of(materials)};
    });
}

kiln_status kiln_model_get_material(const kiln_model* model, uint32_t index, kiln_material* material) {
    return guarded(__func__, [&] {
        const Model& own = viewed(model);
        *given(material) = plain_material(own.material(below(index, own.material_count(), "the material")));
        material->has_extensions = own.material_extensions(index).has_value();
    });
}

kiln_status kiln_model_get_extensions(const kiln_model* model, uint32_t material,
                                      kiln_material_extensions* extensions) {
    return guarded(__func__, [&] {
        const auto own =
            viewed(model).material_extensions(below(material, viewed(model).material_count(), "the material"));
        *given(extensions) = plain_extensions(own.value_or(MaterialExtensions()));
    });
}

kiln_status kiln_model_get_variant(const kiln_model* model, uint32_t index, const char** name) {
    return guarded(__func__, [&] {
        const Model& own = viewed(model);
        *given(name) = c_string(own.variant(below(index, own.variant_count(), "the variant")).name);
    });
}

kiln_status kiln_model_get_skin(const kiln_model* model, uint32_t index, kiln_skin* skin) {
    return guarded(__func__, [&] {
        const Skin own = viewed(model).skin(below(index, viewed(model).skin_count(), "the skin"));
        *given(skin) = {own.joints.data(), array_of<kiln_mat4>(own.inverse_binds), count_of(own.joints)};
    });
}

kiln_status kiln_model_get_tag(const kiln_model* model, uint32_t index, kiln_tag* tag) {
    return guarded(__func__, [&] {
        const Tag own = viewed(model).tag(below(index, viewed(model).tag_count(), "the tag"));
        *given(tag) = {c_string(own.name), number_of(own.node), std::bit_cast<kiln_mat4>(own.offset)};
    });
}

kiln_status kiln_model_get_blend_shape(const kiln_model* model, uint32_t index, kiln_blend_shape* shape) {
    return guarded(__func__, [&] {
        const BlendShape own = viewed(model).blend_shape(below(index, viewed(model).blend_shape_count(), "the shape"));
        *given(shape) = {c_string(own.name), own.node, own.weight};
    });
}

kiln_status kiln_model_get_collision_shape(const kiln_model* model, uint32_t index, kiln_collision_shape* shape) {
    return guarded(__func__, [&] {
        const CollisionShape own =
            viewed(model).collision_shape(below(index, viewed(model).collision_shape_count(), "the shape"));
        *given(shape) = {.kind = number_of(own.kind),
                         .node = own.node,
                         .placement = std::bit_cast<kiln_transform>(own.placement),
                         .vertex_count = count_of(own.vertices),
                         .index_count = count_of(own.indices),
                         .vertices = array_of<float>(own.vertices),
                         .indices = array_of<std::uint32_t>(own.indices)};
        store(own.half_size, shape->half_size);
    });
}
