#include "kiln/world.hpp"

#include <algorithm>
#include <utility>

#include "world_state.hpp"

namespace kiln {
namespace {

using State = World::State;

/// Adds the chunks whose bounds `sees` holds for.
template <class Sees>
void add_chunks(State& state, const Sees& sees) {
    for (const world::ChunkId chunk : state.chunks ? state.chunks->chosen() : std::span<const world::ChunkId>()) {
        if (sees(world::chunk_bounds(*state.terrain, chunk))) {
            state.seen.push_back(state.chunks->instance(state.scene, *state.terrain, chunk));
        }
    }
}

void find_all(State& state, const View& view) {
    state.tree.find(view, state.found);
    state.seen.resize(state.found.size());
    std::transform(state.found.begin(), state.found.end(), state.seen.begin(),
                   [&state](std::uint32_t index) { return state.id_of(index); });
    add_chunks(state, [&view](const Box& box) { return view.may_see(box); });
}

void find_through_portals(State& state, const View& view) {
    ++state.collection;
    state.seen.clear();
    for (const world::Sight::Window& window : state.sight.look(view)) {
        window.within ? state.tree.find(window.view, *window.within, state.found)
                      : state.tree.find(window.view, state.found);
        for (const std::uint32_t index : state.found) {
            State::Member& member = state.members[index];
            if ((window.within || member.outdoors) &&
                std::exchange(member.collection, state.collection) != state.collection) {
                state.seen.push_back(state.id_of(index));
            }
        }
    }
    add_chunks(state, [&state](const Box& box) { return state.sight.sees(box); });
}

/// Nothing while it waits for `pump`. One that fails is drawn as a dot.
std::optional<Handle<Texture>> texture_of(State& state, State::Source& source, Ref<Texture> ref) {
    if (!ref || source.failed_at == state.cache.revision()) {
        return Handle<Texture>();
    }
    if (Handle<Texture> texture = state.cache.find(ref)) {
        return texture;
    }
    if (state.scene.settings().streaming) {
        state.cache.prefetch(ref);
        return std::nullopt;
    }
    const Result<Handle<Texture>> loaded = state.cache.load(ref);
    source.failed_at = loaded ? std::nullopt : std::optional(state.cache.revision());
    return loaded.value_or(Handle<Texture>());
}

void find_emitters(State& state, const View& view, bool through_portals) {
    // The last frame's textures stay in memory until this one has its own.
    const auto earlier = std::ssize(state.drawn_emitters);
    for (State::Source& source : state.sources) {
        const Emitter* emitter =
            state.scene.is_shown(source.id) ? state.members[source.id.index].emitter.get() : nullptr;
        const Box bounds = emitter != nullptr && emitter->size() > 0 ? emitter->bounds() : Box();
        if (view.may_see(bounds) && (!through_portals || state.sight.sees(bounds))) {
            if (std::optional<Handle<Texture>> texture = texture_of(state, source, emitter->settings().texture)) {
                state.drawn_emitters.push_back({emitter, *std::move(texture), bounds});
            }
        }
    }
    state.drawn_emitters.erase(state.drawn_emitters.begin(), state.drawn_emitters.begin() + earlier);
    const auto distance = [&view](const DrawnEmitter& one) {
        const float length = glm::distance(one.bounds.centre(), view.eye);
        return std::isnan(length) ? 0.0F : length;
    };
    std::sort(state.drawn_emitters.begin(), state.drawn_emitters.end(),
              [&](const DrawnEmitter& left, const DrawnEmitter& right) { return distance(left) > distance(right); });
}

} // namespace

State::Member& State::member(InstanceId id) {
    members.resize(std::max<std::size_t>(members.size(), id.index + 1));
    if (members[id.index].generation != id.generation) {
        members[id.index] = {id.generation};
    }
    return members[id.index];
}

void State::catch_up() {
    for (const InstanceId id : scene.take_changes()) {
        Member& known = member(id);
        const bool is_chunk = chunks && scene.parent(id) == chunks->group();
        const Box bounds = !is_chunk && scene.is_shown(id) ? *scene.bounds(id) : Box();
        if (bounds.empty()) {
            tree.remove(id.index);
        } else {
            tree.set(id.index, bounds);
            known.outdoors = !sight.has_rooms() || sight.is_outdoors(bounds);
        }
    }
}

World::World(ResourceCache& cache, SceneSettings settings) : state_(std::make_unique<State>(cache, settings)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Level* World::level() const {
    return state_->level ? &*state_->level : nullptr;
}

Scene& World::scene() {
    return state_->scene;
}

InstanceId World::instance(std::size_t placement) const {
    return placement < state_->placements.size() ? state_->placements[placement] : InstanceId();
}

std::optional<std::size_t> World::placement(InstanceId id) const {
    return state_->scene.contains(id) ? state_->member(id).placement : std::nullopt;
}

Box World::bounds() {
    state_->catch_up();
    Box box =
        state_->terrain ? world::chunk_bounds(*state_->terrain, world::Relief::of(*state_->terrain).root()) : Box();
    for (std::uint32_t index = 0; index < state_->members.size(); ++index) {
        box.add(state_->tree.box(index));
    }
    return box;
}

Environment& World::environment() {
    return state_->environment;
}

const Terrain* World::terrain() const {
    return state_->terrain ? &*state_->terrain : nullptr;
}

void World::set_terrain(const Terrain& terrain, std::shared_ptr<const Surface> surface) {
    if (state_->chunks) {
        state_->scene.remove(state_->chunks->group());
    }
    state_->terrain = terrain;
    state_->terrain_handle = {};
    state_->ground = surface ? std::move(surface) : state_->ground;
    state_->chunks.emplace(state_->scene, *state_->terrain, state_->ground);
}

Result<void> World::set_heights(const Region& region, std::span<const std::uint16_t> values) {
    if (!state_->terrain) {
        return tl::unexpected(Error{ErrorCode::NotFound, "world", "it has no terrain"});
    }
    return state_->terrain->set_heights(region, values).map([&] { state_->chunks->forget(*state_->terrain, region); });
}

std::optional<std::size_t> World::room_at(const glm::vec3& point) {
    return state_->sight.room_at(point);
}

void World::set_portal_culling(bool on) {
    state_->portal_culling = on;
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

bool World::set_layers(InstanceId id, std::uint32_t layers) {
    if (state_->scene.contains(id)) {
        state_->member(id).layers = layers;
    }
    return state_->scene.contains(id);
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

void World::collect(const View& view, DrawList& list) {
    State& state = *state_;
    state.catch_up();
    if (state.chunks && (view.chooses_lods || state.chunks->chosen().empty())) {
        state.chunks->choose(state.scene, *state.terrain, view);
    }
    const bool through_portals = state.portal_culling && state.sight.has_rooms();
    (through_portals ? find_through_portals : find_all)(state, view);
    // So that neither the way of culling nor the tree's past decides which of two equal depths is drawn last.
    std::sort(state.seen.begin(), state.seen.end(),
              [](InstanceId left, InstanceId right) { return left.index < right.index; });
    state.scene.collect(view, state.seen, list);
    find_emitters(state, view, through_portals);
}

std::span<const DrawnEmitter> World::drawn_emitters() const {
    return state_->drawn_emitters;
}

void World::collect_all(const View& view, DrawList& list) {
    State& state = *state_;
    state.catch_up();
    if (state.chunks && state.chunks->chosen().empty()) {
        state.chunks->choose(state.scene, *state.terrain, view);
    }
    find_all(state, view);
    state.scene.collect(view, state.seen, list);
}

} // namespace kiln
