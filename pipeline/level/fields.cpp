#include "level/fields.hpp"

namespace kiln::pipeline {
namespace {

using Fields = std::vector<Field>;

constexpr double largest = 1e6;
constexpr double smallest = 1e-3;

Field required(Field field) {
    field.required = true;
    return field;
}

Field color(std::string_view key, glm::vec3& member) {
    return {key, &member, 0, largest, Form::Color};
}

Field rotation(PlacedEntry& spot) {
    return {"rotation", &spot.rotation, -3600, 3600, Form::Rotation};
}

template <class Enum>
Field choice(std::string_view key, Enum& member, std::span<const std::string_view> names) {
    return {key, Choice{reinterpret_cast<std::uint8_t*>(&member), names}};
}

Fields fields(SourceObject& object) {
    return {required({"model", &object.model}),
            {"solid", &object.solid},
            {"shadows", &object.shadows},
            {"properties", &object.properties}};
}

Fields fields(SourcePlacement& placement) {
    return {{"object", &placement.object},
            {"name", &placement.name},
            {"position", &placement.position},
            rotation(placement),
            {"scale", &placement.scale, -largest, largest, Form::Scale},
            {"on_ground", &placement.on_ground},
            {"properties", &placement.properties}};
}

Fields fields(SourceLight& light) {
    return {{"name", &light.name},
            required({"position", &light.position}),
            {"on_ground", &light.on_ground},
            color("color", light.color),
            {"intensity", &light.intensity, 0},
            {"range", &light.range, smallest},
            {"radius", &light.radius, 0},
            {"confined", &light.confined}};
}

Fields fields(SourceRoom& room) {
    return {
        required({"name", &room.name}), {"position", &room.position},       required({"size", &room.size, smallest}),
        color("ambient", room.ambient), color("fog_color", room.fog.color), {"fog_start", &room.fog.start, 0},
        {"fog_end", &room.fog.end, 0}};
}

Fields fields(SourcePortal& portal) {
    return {{"name", &portal.name}, {"from", &portal.from},
            {"to", &portal.to},     required({"position", &portal.position}),
            rotation(portal),       required({"size", &portal.size, smallest}),
            {"open", &portal.open}};
}

Fields fields(SourceEmitter& emitter) {
    static constexpr std::array<std::string_view, 3> shapes = {"box", "sphere", "disc"};
    static constexpr std::array<std::string_view, 2> blends = {"additive", "alpha"};
    EmitterSettings& settings = emitter.settings;
    return {{"name", &emitter.name},
            {"like", &emitter.like},
            {"position", &emitter.position},
            rotation(emitter),
            {"on_ground", &emitter.on_ground},
            {"on", &emitter.on},
            {"tag", &emitter.tag},
            {"active", &emitter.active},
            {"seed", &settings.seed, 0, UINT32_MAX},
            {"rate", &settings.rate, 0, EmitterSettings::largest_capacity},
            {"bursts", &settings.bursts, 0, EmitterSettings::largest_capacity},
            {"duration", &settings.duration, 0},
            {"loop", &settings.loop},
            choice("shape", settings.shape, shapes),
            {"extent", &settings.extent, 0, largest, Form::Scale},
            {"life", &settings.life, smallest, largest, Form::Range},
            {"speed", &settings.speed, -largest, largest, Form::Range},
            {"spread", &settings.spread, 0, 180},
            {"gravity", &settings.gravity},
            {"drag", &settings.drag, 0},
            {"size", &settings.sizes, 0},
            {"color", &settings.colors, 0},
            {"texture", &emitter.texture},
            choice("blend", settings.blend, blends),
            {"capacity", &settings.capacity, 1, EmitterSettings::largest_capacity}};
}

Fields fields(SourceLayer& layer) {
    return {{"texture", &layer.texture},
            color("color", layer.color),
            {"tile", &layer.tile, smallest},
            {"slope", &layer.slope, 0, 90, Form::Range},
            {"height", &layer.height, -largest, largest, Form::Range},
            {"fade", &layer.fade, 0}};
}

Fields fields(SourceTerrain& terrain) {
    constexpr double largest_map = 8192;
    return {required({"heightmap", &terrain.heightmap}),
            {"position", &terrain.position},
            required({"size", &terrain.size, smallest}),
            {"splat", &terrain.splat},
            {"shadows", &terrain.shadows},
            {"shadow_size", &terrain.shadow_size, 0, largest_map}};
}

Fields fields(SourceSun& sun) {
    return {{"direction", &sun.direction},
            color("color", sun.color),
            {"intensity", &sun.intensity, 0},
            {"softness", &sun.softness, 0, 30},
            {"shadows", &sun.shadows}};
}

Fields fields(SourceSky& sky) {
    return {{"cube", &sky.cube_name},
            color("zenith", sky.zenith),
            color("horizon", sky.horizon),
            color("ground", sky.ground),
            {"ambient", &sky.ambient, 0}};
}

Fields fields(Fog& fog) {
    return {color("color", fog.color),
            {"start", &fog.start, 0},
            {"end", &fog.end, 0},
            {"sky_height", &fog.sky_height, 0, 1}};
}

Fields fields(Viewpoint& camera) {
    return {required({"position", &camera.position}), required({"target", &camera.target})};
}

Fields fields(SourceLevel& level) {
    return {{"exposure", &level.exposure, 0}, {"properties", &level.properties}};
}

/// Calls `visit` with the section's entries, as a span.
template <class Level, class Visit>
auto with_entries(Level& level, Section section, Visit visit) {
    const auto all_of = [](auto& optional) { return std::span(optional ? &*optional : nullptr, optional ? 1 : 0); };
    switch (section) {
        case Section::Object:
            return visit(std::span(level.objects));
        case Section::Placement:
            return visit(std::span(level.placements));
        case Section::Light:
            return visit(std::span(level.lights));
        case Section::Room:
            return visit(std::span(level.rooms));
        case Section::Portal:
            return visit(std::span(level.portals));
        case Section::Emitter:
            return visit(std::span(level.emitters));
        case Section::Layer:
            return visit(level.terrain ? std::span(level.terrain->layers)
                                       : decltype(std::span(level.terrain->layers))());
        case Section::Terrain:
            return visit(all_of(level.terrain));
        case Section::Sun:
            return visit(std::span(&level.sun, 1));
        case Section::Sky:
            return visit(std::span(&level.sky, 1));
        case Section::Fog:
            return visit(std::span(&level.fog, 1));
        case Section::Camera:
            return visit(all_of(level.camera));
        case Section::Top:
            break;
    }
    return visit(std::span(&level, 1));
}

} // namespace

std::string_view table_name(Section section) {
    constexpr auto names =
        std::to_array<std::string_view>({"objects", "place", "light", "room", "portal", "emitter", "terrain.layer",
                                         "terrain", "sun", "sky", "fog", "camera", ""});
    return names[static_cast<std::size_t>(section)];
}

std::size_t count_of(const SourceLevel& level, Section section) {
    return with_entries(level, section, [](auto entries) { return entries.size(); });
}

std::vector<Field> fields_of(SourceLevel& level, EntryId id) {
    return with_entries(level, id.section, [id](auto entries) { return fields(entries[id.index]); });
}

const PlacedEntry* spot_of(const SourceLevel& level, EntryId id) {
    return with_entries(level, id.section, [id]<class Entry>(std::span<Entry> entries) -> const PlacedEntry* {
        if constexpr (std::is_base_of_v<PlacedEntry, Entry>) {
            return id.index < entries.size() ? &entries[id.index] : nullptr;
        }
        return nullptr;
    });
}

} // namespace kiln::pipeline
