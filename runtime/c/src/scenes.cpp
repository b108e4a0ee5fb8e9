#include "handles.hpp"

using namespace kiln;
using namespace kiln::c;

kiln_status kiln_scene_create(kiln_cache* cache, kiln_scene** scene) {
    return guarded(__func__, [&] {
        kiln_scene*& result = *given(scene);
        result = new kiln_scene{given(cache)->shared, Scene(cache->shared->cache)};
    });
}

void kiln_scene_destroy(kiln_scene* scene) {
    delete scene;
}

kiln_status kiln_scene_set_settings(kiln_scene* scene, const kiln_scene_settings* settings) {
    return guarded(__func__, [&] {
        given(scene)->scene.settings() = {given(settings)->pixel_error, settings->hysteresis, settings->streaming};
    });
}

kiln_status kiln_scene_add(kiln_scene* scene, const kiln_resource* model, const kiln_transform* transform,
                           const char* name, kiln_instance* instance) {
    return guarded(__func__, [&] {
        kiln_instance& result = *given(instance);
        const Handle<Model> own = model == nullptr ? Handle<Model>() : handle_of<Model>(model, scene);
        const Transform placed = transform == nullptr ? Transform() : std::bit_cast<Transform>(*transform);
        result = std::bit_cast<kiln_instance>(given(scene)->scene.add(own, placed, or_empty(name)));
    });
}

kiln_status kiln_scene_remove(kiln_scene* scene, kiln_instance instance) {
    return guarded(__func__, [&] { given(scene)->scene.remove(id_of(scene, instance)); });
}

kiln_status kiln_scene_find(const kiln_scene* scene, const char* name, kiln_instance* instance) {
    return guarded(__func__, [&] {
        const InstanceId id = given(scene)->scene.find(given(name));
        if (!id) {
            fail(KILN_NOT_FOUND, name, "the scene has no such instance");
        }
        *given(instance) = std::bit_cast<kiln_instance>(id);
    });
}

kiln_status kiln_scene_set_transform(kiln_scene* scene, kiln_instance instance, const kiln_transform* transform) {
    return guarded(__func__, [&] {
        given(scene)->scene.set_transform(id_of(scene, instance), std::bit_cast<Transform>(*given(transform)));
    });
}

kiln_status kiln_scene_get_transform(const kiln_scene* scene, kiln_instance instance, kiln_transform* transform) {
    return guarded(__func__, [&] {
        *given(transform) = std::bit_cast<kiln_transform>(*given(scene)->scene.transform(id_of(scene, instance)));
    });
}

kiln_status kiln_scene_get_matrix(const kiln_scene* scene, kiln_instance instance, const char* tag, kiln_mat4* matrix) {
    return guarded(__func__, [&] {
        const InstanceId id = id_of(scene, instance);
        *given(matrix) = std::bit_cast<kiln_mat4>(tag == nullptr ? *scene->scene.world_matrix(id)
                                                                 : checked(scene->scene.tag_matrix(id, tag)));
    });
}

kiln_status kiln_scene_get_bounds(const kiln_scene* scene, kiln_instance instance, kiln_box* bounds) {
    return guarded(__func__, [&] {
        *given(bounds) = std::bit_cast<kiln_box>(given(scene)->scene.bounds(id_of(scene, instance)).value_or(Box()));
    });
}

kiln_status kiln_scene_set_parent(kiln_scene* scene, kiln_instance child, kiln_instance parent, const char* tag) {
    return guarded(__func__, [&] {
        const InstanceId id = id_of(scene, child);
        const InstanceId above = parent.generation == 0 ? InstanceId() : id_of(scene, parent);
        checked(tag == nullptr ? scene->scene.set_parent(id, above) : scene->scene.attach(id, above, tag));
    });
}

kiln_status kiln_scene_set_visible(kiln_scene* scene, kiln_instance instance, const char* node, bool visible) {
    return guarded(__func__, [&] {
        const InstanceId id = id_of(scene, instance);
        if (node == nullptr) {
            scene->scene.set_visible(id, visible);
        } else {
            checked(scene->scene.set_node_visible(id, node, visible));
        }
    });
}

kiln_status kiln_scene_set_variant(kiln_scene* scene, kiln_instance instance, const char* name) {
    return guarded(__func__, [&] { checked(given(scene)->scene.set_variant(id_of(scene, instance), given(name))); });
}

kiln_status kiln_scene_set_lod(kiln_scene* scene, kiln_instance instance, int32_t lod) {
    return guarded(__func__, [&] {
        given(scene)->scene.set_lod(id_of(scene, instance), lod < 0 ? std::nullopt : std::optional<std::size_t>(lod));
    });
}

kiln_status kiln_scene_update(kiln_scene* scene, float seconds) {
    return guarded(__func__, [&] { given(scene)->scene.update(seconds); });
}

kiln_status kiln_scene_end_frame(kiln_scene* scene) {
    return guarded(__func__, [&] { given(scene)->scene.end_frame(); });
}

kiln_status kiln_scene_forget_motion(kiln_scene* scene, kiln_instance instance) {
    return guarded(__func__, [&] { given(scene)->scene.forget_motion(id_of(scene, instance)); });
}
