#include "cook/level/level_file.hpp"

#include <bit>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/wire.hpp"
#include "cook/properties.hpp"
#include "cook/texture/cook_texture.hpp"
#include "schemas/level_generated.h"
#include "source/source_transform.hpp"

namespace kiln::pipeline {
namespace {

using flatbuffers::FlatBufferBuilder;
using Text = flatbuffers::Offset<flatbuffers::String>;

/// A value as the schema's struct of the same layout, which lasts to the end of the statement.
template <class Stored>
struct As {
    template <class Value>
    explicit As(const Value& value) : stored(std::bit_cast<Stored>(value)) {}
    operator const Stored*() const { return &stored; }

    Stored stored;
};

using Pair = As<schema::Vec2>;
using Triple = As<schema::Vec3>;
using Placing = As<schema::Transform>;

std::int32_t number_of(const NamedReference& mention) {
    return mention.entry ? static_cast<std::int32_t>(*mention.entry) : -1;
}

/// What is added to the builder has a statement each, since compilers differ in the order in which they evaluate
/// arguments.
class LevelWriter {
public:
    LevelWriter(const std::string& name, const Terrain* terrain) : name_(name), terrain_(terrain) {}

    FlatBufferBuilder write(const SourceLevel& level, bool has_shadows) &&;

private:
    Text text(const std::string& value) { return value.empty() ? 0 : builder_.CreateString(value); }
    Text path(const NamedReference& mention, std::string_view suffix) {
        return mention.file.empty() ? 0 : text(reference_to(cooked_name(mention.file, suffix), name_));
    }

    auto add(const SourceObject& object) {
        const Text name = builder_.CreateString(object.name);
        const Text model = path(object.model, model_suffix);
        return schema::CreateLevelObject(builder_, name, model, object.solid,
                                         add_properties(builder_, object.properties));
    }

    auto add(const SourcePlacement& placement) {
        Transform transform = transform_of(placement, terrain_);
        transform.scale = placement.scale;
        const Text name = text(placement.name);
        return schema::CreatePlacement(builder_, number_of(placement.object), name, Placing(transform),
                                       add_properties(builder_, placement.properties));
    }

    auto add(const SourceLayer& layer) {
        return schema::CreateTerrainLayer(builder_, path(layer.texture, suffix_for(TextureUse::Color)),
                                          Triple(layer.color), layer.tile, Pair(layer.slope), Pair(layer.height),
                                          layer.fade);
    }

    auto add(const Fog& fog) {
        return schema::CreateFog(builder_, Triple(fog.color), fog.start, fog.end, fog.sky_height);
    }

    auto add(const SourceLight& light) {
        return schema::CreateLight(builder_, text(light.name), Triple(transform_of(light, terrain_).translation),
                                   Triple(light.color * light.intensity), light.range, light.confined);
    }

    auto add(const SourceRoom& room) {
        const Text name = text(room.name);
        return schema::CreateRoom(builder_, name, As<schema::Box>(standing_box(room.position, room.size)),
                                  Triple(room.ambient), add(room.fog));
    }

    auto add(const SourcePortal& portal) {
        Transform transform = transform_of(portal, terrain_);
        transform.translation += transform.rotation * glm::vec3(0.0F, portal.size.y / 2, 0.0F);
        transform.scale = {portal.size, 1.0F};
        return schema::CreatePortal(builder_, text(portal.name), number_of(portal.from), number_of(portal.to),
                                    Placing(transform), portal.open);
    }

    auto add(const SourceEmitter& emitter) {
        const EmitterSettings& own = emitter.settings;
        const auto seed = own.seed != 0
                              ? own.seed
                              : static_cast<std::uint32_t>(hash_text(encode(emitter.position, emitter.on.text)).low);
        const Text name = text(emitter.name);
        const Text tag = text(emitter.tag.text);
        const auto bursts = add_structs<schema::Burst>(builder_, own.bursts);
        const auto sizes = builder_.CreateVector(own.sizes);
        const auto colors = add_structs<schema::Vec4>(builder_, own.colors);
        const Text texture = path(emitter.texture, suffix_for(TextureUse::Color));
        return schema::CreateEmitter(builder_, name, Placing(transform_of(emitter, terrain_)), number_of(emitter.on),
                                     tag, emitter.active, seed, own.rate, bursts, own.duration, own.loop,
                                     static_cast<schema::EmitterShape>(own.shape), Triple(own.extent), Pair(own.life),
                                     Pair(own.speed), own.spread, Triple(own.gravity), own.drag, sizes, colors, texture,
                                     static_cast<schema::ParticleBlend>(own.blend), own.capacity);
    }

    template <class Entry>
    auto add_all(const std::vector<Entry>& entries)
        -> flatbuffers::Offset<flatbuffers::Vector<decltype(add(entries[0]))>> {
        return add_tables(builder_, entries,
                          [this](FlatBufferBuilder& /*builder*/, const Entry& entry) { return add(entry); });
    }

    flatbuffers::Offset<schema::LevelTerrain> add(const SourceTerrain& terrain, bool has_shadows) {
        const SourceLayer grass{{.color = {0.22F, 0.32F, 0.12F}}};
        const Text heightmap = path(terrain.heightmap, suffix_for(TextureUse::Height));
        const auto layers = add_all(terrain.layers.empty() ? std::vector{grass} : terrain.layers);
        const Text splat = path(terrain.splat, suffix_for(TextureUse::Data));
        const Text shadows = path({.file = has_shadows ? name_ : ""}, shadows_suffix);
        return schema::CreateLevelTerrain(
            builder_, heightmap, As<schema::Box>(standing_box(terrain.position, terrain.size)), layers, splat, shadows);
    }

    const std::string& name_;
    const Terrain* terrain_;
    FlatBufferBuilder builder_;
};

FlatBufferBuilder LevelWriter::write(const SourceLevel& level, bool has_shadows) && {
    const auto objects = add_all(level.objects);
    const auto placements = add_all(level.placements);
    const auto terrain = level.terrain ? add(*level.terrain, has_shadows) : 0;
    const auto sun = schema::CreateSun(builder_, Triple(level.sun.direction),
                                       Triple(level.sun.color * level.sun.intensity), level.sun.shadows);
    const Text cube = path(level.sky.cube_name, cube_suffix);
    const auto sky = schema::CreateSky(builder_, cube, Triple(level.sky.zenith), Triple(level.sky.horizon),
                                       Triple(level.sky.ground), level.sky.ambient);
    const auto fog = add(level.fog);
    const auto lights = add_all(level.lights);
    const auto rooms = add_all(level.rooms);
    const auto portals = add_all(level.portals);
    const auto emitters = add_all(level.emitters);
    const auto viewpoint =
        level.camera ? schema::CreateViewpoint(builder_, Triple(level.camera->position), Triple(level.camera->target))
                     : 0;
    const auto properties = add_properties(builder_, level.properties);
    schema::FinishLevelBuffer(
        builder_, schema::CreateLevel(builder_, objects, placements, terrain, sun, sky, fog, level.exposure, lights,
                                      rooms, portals, emitters, viewpoint, properties));
    return std::move(builder_);
}

} // namespace

Bytes write_level(const SourceLevel& level, const std::string& name, const Terrain* terrain, bool has_shadows,
                  const Limits& limits) {
    const FlatBufferBuilder builder = LevelWriter(name, terrain).write(level, has_shadows);
    check_file_size(builder.GetSize(), limits);
    return seal(builder);
}

} // namespace kiln::pipeline
