#include "kiln/world.hpp"

#include <algorithm>
#include <utility>

#include "scene_access.hpp"
#include "world_state.hpp"

namespace kiln {
namespace {

using State = World::State;

/// Adds the chunks whose bounds `sees` holds for.
template <class Sees>
void add_chunks(State& state, const Sees& sees) {
    for (const detail::ChunkId chunk : state.chunks ? state.chunks->chosen() : std::span<const detail::ChunkId>()) {
        if (sees(detail::chunk_bounds(*state.terrain, chunk))) {
            state.seen.push_back(state.chunks->instance(state.scene, *state.terrain, chunk));
        }
    }
}

void find_all(State& state, const View& view) {
    state.quadtree.find(view, state.found);
    state.seen.resize(state.found.size());
    std::transform(state.found.begin(), state.found.end(), state.seen.begin(),
                   [&state](std::uint32_t index) { return state.id_of(index); });
    add_chunks(state, [&view](const Box& box) { return view.may_see(box); });
}

void find_through_portals(State& state, const View& view) {
    ++state.collection;
    state.seen.clear();
    for (const detail::PortalCuller::Window& window : state.portal_culler.look(view)) {
        window.within ? state.quadtree.find(window.view, *window.within, state.found)
                      : state.quadtree.find(window.view, state.found);
        for (const std::uint32_t index : state.found) {
            State::Member& member = state.members[index];
            if ((window.within || member.outdoors) &&
                std::exchange(member.collection, state.collection) != state.collection) {
                state.seen.push_back(state.id_of(index));
            }
        }
    }
    add_chunks(state, [&state](const Box& box) { return state.portal_culler.sees(box); });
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
    // A game that has emptied the scene has still not taken the terrain away.
    if (chunks && !scene.contains(chunks->group())) {
        chunks.emplace(scene, *terrain, ground);
    }
    constexpr std::size_t great_many = 4096;
    const std::span<const InstanceId> changed = detail::SceneAccess::take_changes(scene);
    const bool is_filling = quadtree.size() == 0 && changed.size() >= great_many;
    std::vector<Quadtree::Entry> entries;
    entries.reserve(is_filling ? changed.size() : 0);
    for (const InstanceId id : changed) {
        Member& known = member(id);
        const bool is_chunk = chunks && scene.parent(id) == chunks->group();
        const bool counts = !is_chunk && scene.is_shown(id);
        Box bounds = counts ? *scene.bounds(id) : Box();
        if (counts && scene.colliders(id, colliders)) {
            std::ranges::for_each(
                colliders, [&bounds](const Collider& one) { bounds.add(transformed(one.shape.bounds, one.matrix)); });
        }
        if (bounds.empty()) {
            quadtree.remove(id.index);
        } else {
            is_filling ? entries.push_back({id.index, bounds}) : quadtree.set(id.index, bounds);
            known.outdoors = !portal_culler.has_rooms() || portal_culler.is_outdoors(bounds);
        }
    }
    if (is_filling) {
        quadtree.set_all(entries);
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
    Box box = state_->terrain ? detail::chunk_bounds(*state_->terrain, detail::HeightField::of(*state_->terrain).root())
                              : Box();
    for (std::uint32_t index = 0; index < state_->members.size(); ++index) {
        box.add(state_->quadtree.box(index));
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

const Surface& World::terrain_surface() const {
    return *state_->ground;
}

Result<void> World::set_heights(const Region& region, std::span<const std::uint16_t> values) {
    if (!state_->terrain) {
        return tl::unexpected(Error{ErrorCode::NotFound, "world", "it has no terrain"});
    }
    return state_->terrain->set_heights(region, values).map([&] { state_->chunks->forget(*state_->terrain, region); });
}

std::optional<std::size_t> World::room_at(const glm::vec3& point) {
    return state_->portal_culler.room_at(point);
}

void World::set_portal_culling(bool on) {
    state_->portal_culling = on;
}

bool World::set_layers(InstanceId id, std::uint32_t layers) {
    if (state_->scene.contains(id)) {
        state_->member(id).layers = layers;
    }
    return state_->scene.contains(id);
}

void World::collect(const View& view, DrawList& list) {
    State& state = *state_;
    state.catch_up();
    if (state.chunks && (view.chooses_lods || state.chunks->chosen().empty())) {
        state.chunks->choose(state.scene, *state.terrain, view);
    }
    const bool through_portals = state.portal_culling && state.portal_culler.has_rooms();
    (through_portals ? find_through_portals : find_all)(state, view);
    // So that neither the way of culling nor the quadtree's history decides which of two equal depths is drawn last.
    std::sort(state.seen.begin(), state.seen.end(),
              [](InstanceId left, InstanceId right) { return left.index < right.index; });
    state.scene.collect(view, state.seen, list);
    state.find_emitters(view, through_portals, list);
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
