// The emitters that a world holds.

#include <algorithm>

#include "scene_access.hpp"
#include "world_state.hpp"

namespace kiln {

void World::State::find_emitters(const View& view, bool through_portals, DrawList& list) {
    // The last frame's textures stay in memory until this one has its own.
    const auto earlier = std::ssize(drawn_emitters);
    for (const Source& source : sources) {
        const Emitter* emitter = scene.is_shown(source.id) ? members[source.id.index].emitter.get() : nullptr;
        const Box bounds = emitter != nullptr && emitter->size() > 0 ? emitter->bounds() : Box();
        if (view.may_see(bounds) && (!through_portals || portal_culler.sees(bounds))) {
            // One that fails is drawn as a dot.
            const Ref<Texture> ref = emitter->settings().texture;
            if (std::optional<Handle<Texture>> texture =
                    ref ? detail::SceneAccess::texture(scene, ref, list) : Handle<Texture>()) {
                drawn_emitters.push_back({emitter, *std::move(texture), bounds});
            }
        }
    }
    drawn_emitters.erase(drawn_emitters.begin(), drawn_emitters.begin() + earlier);
    const auto distance = [&view](const DrawnEmitter& one) {
        const float length = glm::distance(one.bounds.centre(), view.eye);
        return std::isnan(length) ? 0.0F : length;
    };
    std::sort(drawn_emitters.begin(), drawn_emitters.end(),
              [&](const DrawnEmitter& left, const DrawnEmitter& right) { return distance(left) > distance(right); });
}

InstanceId World::add_emitter(EmitterSettings settings, const Transform& transform, std::string_view name) {
    const InstanceId id = state_->scene.add_group(transform, name);
    state_->member(id).emitter = std::make_unique<Emitter>(std::move(settings));
    state_->sources.push_back({id});
    return id;
}

InstanceId World::add_effect(EmitterSettings settings, const Transform& transform) {
    settings.seed += state_->effects++;
    const InstanceId id = add_emitter(std::move(settings), transform);
    state_->sources.back().goes_when_finished = true;
    return id;
}

Emitter* World::emitter(InstanceId id) {
    return state_->scene.contains(id) ? state_->member(id).emitter.get() : nullptr;
}

void World::update(float seconds) {
    Scene& scene = state_->scene;
    scene.update(seconds);
    std::erase_if(state_->sources, [&](const State::Source& source) {
        if (Emitter* own = emitter(source.id)) {
            own->update(seconds, *scene.world_matrix(source.id));
            if (source.goes_when_finished && own->finished()) {
                scene.remove(source.id);
            }
        }
        return !scene.contains(source.id);
    });
}

std::span<const DrawnEmitter> World::drawn_emitters() const {
    return state_->drawn_emitters;
}

} // namespace kiln
