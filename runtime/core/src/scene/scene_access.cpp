#include "scene_access.hpp"

#include "scene/draw_storage.hpp"
#include "scene/state.hpp"

namespace kiln::detail {

std::span<const InstanceId> SceneAccess::take_changes(Scene& scene) {
    Scene::State& state = *scene.state_;
    state.catch_up();
    Instances& instances = state.instances;
    if (!instances.reported) {
        instances.reported.emplace();
        for (std::uint32_t index = 0; index < instances.nodes.size(); ++index) {
            instances.report(index);
        }
    }
    state.changes.clear();
    for (const std::uint32_t index : *instances.reported) {
        instances.nodes[index].reported = false;
        state.changes.push_back(instances.nodes[index].alive ? instances.id_of(index) : InstanceId{index});
    }
    instances.reported->clear();
    return state.changes;
}

std::optional<Handle<Texture>> SceneAccess::texture(Scene& scene, Ref<Texture> ref, DrawList& list) {
    Scene::State& state = *scene.state_;
    Handle<Texture> texture = state.textures.get(ref, state.settings.streaming, list.storage_->round,
                                                 list.storage_->errors, list.storage_->pending);
    return texture || state.textures.has_failed(ref) ? std::optional(std::move(texture)) : std::nullopt;
}

} // namespace kiln::detail
