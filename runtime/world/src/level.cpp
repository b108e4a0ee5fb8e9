#include "kiln/level.hpp"

#include <algorithm>
#include <bit>

#include "opening.hpp"
#include "schemas/level_generated.h"
#include "slabs.hpp"

namespace kiln {
namespace {

glm::vec3 to_public(const schema::Vec3* vector) {
    return std::bit_cast<glm::vec3>(*vector);
}

glm::vec2 to_public(const schema::Vec2* vector) {
    return std::bit_cast<glm::vec2>(*vector);
}

Fog to_public(const schema::Fog* fog) {
    return {to_public(fog->color()), fog->start(), fog->end(), fog->sky_height()};
}

std::optional<std::size_t> to_index(std::int32_t number) {
    return number < 0 ? std::nullopt : std::optional<std::size_t>(number);
}

bool is_index(std::int32_t number, std::size_t count) {
    return number >= -1 && number < static_cast<std::int64_t>(count);
}

bool is_path_or_none(const flatbuffers::String* path) {
    return path == nullptr || is_relative_path(view(path));
}

bool is_solid_box(const schema::Box* stored) {
    const auto box = std::bit_cast<Box>(*stored);
    return detail::is_finite(box.max - box.min) && glm::all(glm::lessThan(box.min, box.max));
}

template <class List, class Holds>
bool all(const List* list, Holds holds) {
    return std::all_of(list->begin(), list->end(), holds);
}

Fault check_placements(const schema::Level& level) {
    const bool sound =
        numbers_aligned(level.properties()) &&
        all(level.objects(),
            [](const schema::LevelObject* object) {
                return is_relative_path(view(object->model())) && numbers_aligned(object->properties());
            }) &&
        all(level.placements(), [&level](const schema::Placement* placement) {
            return is_index(placement->object(), level.objects()->size()) && numbers_aligned(placement->properties());
        });
    return sound ? nullptr : "an object or a placement has a value out of range";
}

Fault check_terrain(const schema::Level& level) {
    const schema::LevelTerrain* terrain = level.terrain();
    const bool sound =
        terrain == nullptr ||
        (is_solid_box(terrain->bounds()) && !std::ranges::empty(*terrain->layers()) &&
         terrain->layers()->size() <= Ground::most_layers && is_path_or_none(terrain->heightmap()) &&
         is_path_or_none(terrain->splat()) && is_path_or_none(terrain->shadows()) &&
         all(terrain->layers(), [](const schema::TerrainLayer* layer) { return is_path_or_none(layer->texture()); }));
    return sound && is_path_or_none(level.sky()->cube()) ? nullptr : "its terrain or its sky has a value out of range";
}

Fault check_rooms(const schema::Level& level) {
    const bool sound = all(level.rooms(), [](const schema::Room* room) { return is_solid_box(room->bounds()); }) &&
                       all(level.portals(), [count = level.rooms()->size()](const schema::Portal* portal) {
                           return is_index(portal->from(), count) && is_index(portal->to(), count);
                       });
    return sound ? nullptr : "a room or a portal has a value out of range";
}

void check_enums(const schema::Level& level, UnknownValue& unknown) {
    for (const schema::Emitter* emitter : *level.emitters()) {
        unknown.check("emitter shape", emitter->shape());
        unknown.check("particle blend mode", emitter->blend());
    }
}

Fault check_emitters(const schema::Level& level) {
    const bool sound = all(level.emitters(), [&level](const schema::Emitter* emitter) {
        return is_index(emitter->placement(), level.placements()->size()) && is_path_or_none(emitter->texture()) &&
               emitter->capacity() <= EmitterSettings::largest_capacity &&
               std::min(emitter->sizes()->size(), emitter->colors()->size()) >= 1 &&
               std::max(emitter->sizes()->size(), emitter->colors()->size()) <= EmitterSettings::most_keys;
    });
    return sound ? nullptr : "an emitter has a value out of range";
}

template <class Visit>
auto with_list(const schema::Level& level, LevelList list, Visit visit) {
    switch (list) {
        case LevelList::Objects:
            return visit(level.objects());
        case LevelList::Placements:
            return visit(level.placements());
        case LevelList::Lights:
            return visit(level.lights());
        case LevelList::Rooms:
            return visit(level.rooms());
        case LevelList::Portals:
            return visit(level.portals());
        case LevelList::Emitters:
            break;
    }
    return visit(level.emitters());
}

template <class Value, class Stored>
std::vector<Value> copy_of(const flatbuffers::Vector<Stored>* list) {
    const std::span<const Value> values = view<Value>(list);
    return {values.begin(), values.end()};
}

} // namespace

Result<Level> Level::open(const Blob& file, Trust trust) {
    const auto root = open_root<schema::Level>(file, FileKind::Level, trust, check_enums);
    if (!root) {
        return tl::unexpected(root.error());
    }
    if (const Fault fault = first_fault(**root, {check_placements, check_terrain, check_rooms, check_emitters})) {
        return damaged(file, fault);
    }
    // Emitters that shared one list would each get a copy of it.
    std::uint64_t bursts = 0;
    for (const schema::Emitter* emitter : *(*root)->emitters()) {
        bursts += emitter->bursts()->size();
    }
    if (bursts * sizeof(Burst) > file.bytes().size()) {
        return damaged(file, "its emitters have more bursts than it has room for");
    }
    return Level(file, *root);
}

std::size_t Level::count(LevelList list) const {
    return with_list(*root_, list, [](const auto* entries) -> std::size_t { return entries->size(); });
}

std::string_view Level::name(LevelList list, std::size_t index) const {
    return with_list(*root_, list, [index](const auto* entries) { return view(element(entries, index)->name()); });
}

std::optional<std::size_t> Level::find(LevelList list, std::string_view name) const {
    for (std::size_t index = 0; !name.empty() && index < count(list); ++index) {
        if (this->name(list, index) == name) {
            return index;
        }
    }
    return std::nullopt;
}

LevelObject Level::object(std::size_t index) const {
    const schema::LevelObject* object = element(root_->objects(), index);
    return {view(object->name()), view(object->model()), object->solid(), Properties(object->properties())};
}

Placement Level::placement(std::size_t index) const {
    const schema::Placement* placement = element(root_->placements(), index);
    return {to_index(placement->object()), view(placement->name()), std::bit_cast<Transform>(*placement->transform()),
            Properties(placement->properties())};
}

Portal Level::portal(std::size_t index) const {
    const schema::Portal* portal = element(root_->portals(), index);
    return {{to_index(portal->from()), to_index(portal->to())},
            std::bit_cast<Transform>(*portal->transform()),
            portal->open()};
}

LevelEmitter Level::emitter(std::size_t index) const {
    const schema::Emitter* emitter = element(root_->emitters(), index);
    return {std::bit_cast<Transform>(*emitter->transform()),
            to_index(emitter->placement()),
            view(emitter->tag()),
            emitter->active(),
            {.seed = emitter->seed(),
             .rate = emitter->rate(),
             .bursts = copy_of<Burst>(emitter->bursts()),
             .duration = emitter->duration(),
             .loop = emitter->loop(),
             .shape = static_cast<EmitterShape>(emitter->shape()),
             .extent = to_public(emitter->extent()),
             .life = to_public(emitter->life()),
             .speed = to_public(emitter->speed()),
             .spread = emitter->spread(),
             .gravity = to_public(emitter->gravity()),
             .drag = emitter->drag(),
             .sizes = copy_of<float>(emitter->sizes()),
             .colors = copy_of<glm::vec4>(emitter->colors()),
             .blend = static_cast<ParticleBlend>(emitter->blend()),
             .capacity = emitter->capacity()},
            view(emitter->texture())};
}

std::optional<LevelTerrain> Level::terrain() const {
    const schema::LevelTerrain* stored = root_->terrain();
    if (stored == nullptr) {
        return std::nullopt;
    }
    LevelTerrain terrain{view(stored->heightmap()),
                         {.layer_count = stored->layers()->size(), .area = std::bit_cast<Box>(*stored->bounds())}};
    for (std::size_t index = 0; index < terrain.ground.layer_count; ++index) {
        const schema::TerrainLayer* layer = element(stored->layers(), index);
        terrain.ground.layers[index] = {to_public(layer->color()), layer->tile(), to_public(layer->slope()),
                                        to_public(layer->height()), layer->fade()};
        terrain.textures[index] = view(layer->texture());
    }
    terrain.textures[Ground::splat_texture] = view(stored->splat());
    terrain.textures[Ground::shadow_texture] = view(stored->shadows());
    return terrain;
}

Environment Level::environment() const {
    const schema::Sun* sun = root_->sun();
    const schema::Sky* sky = root_->sky();
    Environment environment{
        .sun = {to_public(sun->direction()), to_public(sun->color()), sun->shadows()},
        .sky = {{}, to_public(sky->zenith()), to_public(sky->horizon()), to_public(sky->ground()), sky->ambient()},
        .fog = to_public(root_->fog()),
        .exposure = root_->exposure()};
    for (const schema::Light* light : *root_->lights()) {
        environment.lights.push_back(
            {to_public(light->position()), to_public(light->color()), light->range(), light->confined()});
    }
    for (const schema::Room* room : *root_->rooms()) {
        environment.rooms.push_back(
            {std::bit_cast<Box>(*room->bounds()), to_public(room->ambient()), to_public(room->fog())});
    }
    return environment;
}

std::string_view Level::sky_cube() const {
    return view(root_->sky()->cube());
}

std::optional<Viewpoint> Level::viewpoint() const {
    const schema::Viewpoint* stored = root_->viewpoint();
    return stored == nullptr ? std::nullopt
                             : std::optional(Viewpoint{to_public(stored->position()), to_public(stored->target())});
}

Properties Level::properties() const {
    return Properties(root_->properties());
}

std::optional<Property> Level::property(std::size_t placement, std::string_view name) const {
    const Placement placed = this->placement(placement);
    const std::optional<Property> own = placed.properties.find(name);
    return own || !placed.object ? own : object(*placed.object).properties.find(name);
}

float Level::number(std::size_t placement, std::string_view name, float otherwise) const {
    const Property found = property(placement, name).value_or(Property());
    return found.numbers.empty() ? otherwise : static_cast<float>(found.numbers.front());
}

std::string_view Level::text(std::size_t placement, std::string_view name) const {
    return property(placement, name).value_or(Property()).text;
}

} // namespace kiln
