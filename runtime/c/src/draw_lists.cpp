#include "handles.hpp"
#include "materials.hpp"

using namespace kiln;
using namespace kiln::c;

struct kiln_draw_list {
    DrawList list;
    std::vector<kiln_batch> batches;
    std::vector<kiln_material> materials;
};

namespace {

View own_view(const kiln_view* plain) {
    if (plain == nullptr) {
        return {};
    }
    if (!(plain->height > 0.0F)) {
        fail(KILN_OUT_OF_RANGE, {}, "the view's height must be above 0");
    }
    View view(std::bit_cast<glm::mat4>(plain->view), std::bit_cast<glm::mat4>(plain->projection), plain->height);
    view.chooses_lods = !plain->keeps_lods;
    return view;
}

kiln_batch plain_batch(const DrawBatch& own) {
    return {.mesh = reinterpret_cast<const kiln_mesh*>(own.mesh.resource),
            .mesh_id = std::bit_cast<kiln_hash>(own.mesh.id),
            .materials = own.materials.data(),
            .ranges = array_of<kiln_index_range>(own.mesh.resource->lod(own.lod).ranges),
            .slot_count = count_of(own.materials),
            .lod = own.lod,
            .first = own.first,
            .count = own.count,
            .mirrored = own.mirrored,
            .skinned = own.skinned,
            .morphed = own.morphed};
}

} // namespace

kiln_status kiln_draw_list_create(kiln_draw_list** list) {
    return guarded(__func__, [&] {
        kiln_draw_list*& result = *given(list);
        result = new kiln_draw_list();
    });
}

void kiln_draw_list_destroy(kiln_draw_list* list) {
    delete list;
}

kiln_status kiln_scene_collect(kiln_scene* scene, const kiln_view* view, kiln_draw_list* list, kiln_draws* draws) {
    return guarded(__func__, [&] {
        kiln_draws& result = *given(draws);
        DrawList& own = given(list)->list;
        given(scene)->scene.collect(own_view(view), own);
        list->batches.resize(own.batches().size());
        std::ranges::transform(own.batches(), list->batches.begin(), plain_batch);
        list->materials.resize(own.materials().size());
        std::ranges::transform(own.materials(), list->materials.begin(),
                               [](const DrawMaterial& material) { return plain_material(material); });
        result = {.batches = list->batches.data(),
                  .materials = list->materials.data(),
                  .matrices = array_of<kiln_mat4>(own.matrices()),
                  .instances = array_of<kiln_instance>(own.instances()),
                  .first_bones = array_of<std::uint32_t>(own.first_bones()),
                  .first_weights = array_of<std::uint32_t>(own.first_weights()),
                  .bones = array_of<kiln_mat4>(own.bones()),
                  .morph_weights = array_of<float>(own.morph_weights()),
                  .previous_matrices = array_of<kiln_mat4>(own.previous_matrices()),
                  .previous_bones = array_of<kiln_mat4>(own.previous_bones()),
                  .previous_morph_weights = array_of<float>(own.previous_morph_weights()),
                  .batch_count = count_of(own.batches()),
                  .material_count = count_of(own.materials()),
                  .copy_count = count_of(own.matrices()),
                  .bone_count = count_of(own.bones()),
                  .morph_weight_count = count_of(own.morph_weights()),
                  .visible = number_of(own.visible()),
                  .pending = number_of(own.pending()),
                  .error_count = count_of(own.errors()),
                  .triangles = own.triangles()};
    });
}

kiln_status kiln_draw_list_get_error(const kiln_draw_list* list, uint32_t index, kiln_status* status, const char** file,
                                     const char** cause) {
    return guarded(__func__, [&] {
        const std::span<const Error> errors = given(list)->list.errors();
        const Error& error = errors[below(index, errors.size(), "the error")];
        std::tie(*given(status), *given(file), *given(cause)) =
            std::tuple(status_of(error.code), error.file.c_str(), error.cause.c_str());
    });
}

kiln_status kiln_draw_list_get_extensions(const kiln_draw_list* list, uint32_t material,
                                          kiln_material_extensions* extensions) {
    return guarded(__func__, [&] {
        const std::span<const DrawMaterial> materials = given(list)->list.materials();
        *given(extensions) = plain_extensions(materials[below(material, materials.size(), "the material")]);
    });
}

// NOLINTNEXTLINE(readability-non-const-parameter): both are written through their casts.
kiln_status kiln_draw_list_deform(const kiln_draw_list* list, uint32_t batch, uint32_t copy, uint32_t count,
                                  float* positions, float* normals) {
    return guarded(__func__, [&] {
        const std::span<const DrawBatch> batches = given(list)->list.batches();
        const DrawBatch& own = batches[below(batch, batches.size(), "the batch")];
        below(count, std::size_t{own.mesh.resource->vertex_count()} + 1, "the count");
        deform_vertices(*own.mesh.resource, list->list.deformation(own, own.first + below(copy, own.count, "the copy")),
                        {{reinterpret_cast<glm::vec3*>(given(positions)), count},
                         {reinterpret_cast<glm::vec3*>(normals), normals == nullptr ? 0 : count}});
    });
}
