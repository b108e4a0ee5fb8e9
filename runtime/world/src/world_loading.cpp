// From a level to a world, and what a world looks up in its level.

#include "world_state.hpp"

namespace kiln {
namespace {

using State = World::State;

/// None for an empty path.
template <class Resource>
Ref<Resource> ref_of(const State& state, std::string_view path) {
    return path.empty() ? Ref<Resource>() : state.cache.ref<Resource>(resolve_reference(state.level_name, path));
}

tl::unexpected<Error> lacks(const State& state, std::string_view kind, std::string_view name) {
    return tl::unexpected(Error{ErrorCode::WrongName, state.level ? state.level_name : "world",
                                std::string("it has no ").append(kind).append(" '").append(name).append("'")});
}

EmitterSettings settings_of(const State& state, LevelEmitter emitter) {
    emitter.settings.texture = ref_of<Texture>(state, emitter.texture);
    return std::move(emitter.settings);
}

std::uint32_t layers_of(const LevelObject& object) {
    return object.solid ? layers::solid : layers::decoration;
}

Result<void> add_placements(State& state) {
    const Level& level = *state.level;
    std::vector<Handle<Model>> models(level.count(LevelList::Objects));
    // With room for the terrain's chunks and for what a game adds at once.
    const std::size_t room = level.count(LevelList::Placements) + level.count(LevelList::Emitters) + 1024;
    state.scene.reserve(room);
    state.members.reserve(room);
    state.placements.reserve(level.count(LevelList::Placements));
    for (std::uint32_t index = 0; index < level.count(LevelList::Placements); ++index) {
        const Placement placement = level.placement(index);
        const LevelObject object = placement.object ? level.object(*placement.object) : LevelObject();
        if (placement.object && !models[*placement.object]) {
            const Result<Handle<Model>> model = state.cache.load(ref_of<Model>(state, object.model));
            if (!model) {
                return tl::unexpected(model.error());
            }
            models[*placement.object] = *model;
        }
        const InstanceId id = state.scene.add(placement.object ? models[*placement.object] : Handle<Model>(),
                                              placement.transform, placement.name);
        state.member(id).placement = index;
        state.member(id).layers = layers_of(object);
        state.placements.push_back(id);
    }
    return {};
}

Result<void> add_terrain(World& world, State& state) {
    const std::optional<LevelTerrain> stored = state.level->terrain();
    if (!stored) {
        return {};
    }
    return state.cache.load(ref_of<Terrain>(state, stored->heightmap)).map([&](const Handle<Terrain>& terrain) {
        const auto surface = std::make_shared<Surface>();
        surface->ground = std::make_shared<const Ground>(stored->ground);
        for (std::size_t index = 0; index < stored->textures.size(); ++index) {
            const Wrap wrap = index < Ground::most_layers ? Wrap::Repeat : Wrap::Clamp;
            surface->textures[index] = {.cached = ref_of<Texture>(state, stored->textures[index]),
                                        .sampling = {.wrap_u = wrap, .wrap_v = wrap}};
        }
        world.set_terrain(terrain->placed(stored->ground.area), surface);
        state.terrain_handle = terrain;
    });
}

Result<void> add_environment(State& state) {
    const Level& level = *state.level;
    state.environment = level.environment();
    std::vector<Portal> portals(level.count(LevelList::Portals));
    for (std::size_t index = 0; index < portals.size(); ++index) {
        portals[index] = level.portal(index);
    }
    state.portal_culler = detail::PortalCuller(state.environment.rooms, portals);
    if (level.sky_cube().empty()) {
        return {};
    }
    return state.cache.load(ref_of<Texture>(state, level.sky_cube())).map([&state](const Handle<Texture>& cube) {
        state.environment.sky.cube = cube;
    });
}

Result<void> add_emitters(World& world, State& state) {
    Result<void> result;
    for (std::size_t index = 0; result && index < state.level->count(LevelList::Emitters); ++index) {
        const LevelEmitter emitter = state.level->emitter(index);
        if (!emitter.active) {
            continue;
        }
        const InstanceId id = world.add_emitter(settings_of(state, emitter), emitter.transform,
                                                state.level->name(LevelList::Emitters, index));
        if (emitter.placement) {
            const InstanceId parent = state.placements[*emitter.placement];
            result =
                emitter.tag.empty() ? state.scene.set_parent(id, parent) : state.scene.attach(id, parent, emitter.tag);
        }
    }
    return result;
}

} // namespace

Result<World> World::load(ResourceCache& cache, std::string_view name, SceneSettings settings) {
    return cache.load<Level>(name).and_then([&](const Handle<Level>& level) {
        Result<World> world = load(cache, *level, name, settings);
        if (world) {
            world->state_->level_handle = level;
        }
        return world;
    });
}

Result<World> World::load(ResourceCache& cache, const Level& level, std::string_view name, SceneSettings settings) {
    World world(cache, settings);
    State& state = *world.state_;
    state.level = level;
    state.level_name = name;
    return add_environment(state)
        .and_then([&] { return add_placements(state); })
        .and_then([&] { return add_terrain(world, state); })
        .and_then([&] { return add_emitters(world, state); })
        .map([&] {
            state.catch_up();
            return std::move(world);
        });
}

Result<InstanceId> World::add_object(std::string_view name, const Transform& transform) {
    const std::optional<std::size_t> index =
        state_->level ? state_->level->find(LevelList::Objects, name) : std::nullopt;
    if (!index) {
        return lacks(*state_, "object", name);
    }
    const LevelObject object = state_->level->object(*index);
    return state_->cache.load(ref_of<Model>(*state_, object.model)).map([&](const Handle<Model>& model) {
        const InstanceId id = state_->scene.add(model, transform);
        set_layers(id, layers_of(object));
        return id;
    });
}

Result<void> World::set_portal_open(std::string_view name, bool open) {
    bool any = false;
    for (std::size_t index = 0; !name.empty() && index < state_->portal_culler.portal_count(); ++index) {
        if (state_->level->name(LevelList::Portals, index) == name) {
            state_->portal_culler.set_open(index, open);
            any = true;
        }
    }
    return any ? Result<void>() : lacks(*state_, "portal", name);
}

Result<EmitterSettings> World::emitter_settings(std::string_view name) const {
    const std::optional<std::size_t> index =
        state_->level ? state_->level->find(LevelList::Emitters, name) : std::nullopt;
    return index ? Result<EmitterSettings>(settings_of(*state_, state_->level->emitter(*index)))
                 : lacks(*state_, "emitter", name);
}

} // namespace kiln
