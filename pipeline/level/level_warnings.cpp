#include "level/level_warnings.hpp"

#include <algorithm>
#include <unordered_map>

namespace kiln::pipeline {
namespace {

/// Whether the room is on one side of the portal, within the depth of a thick wall, and not on the other.
bool leads_into(const SourcePortal& portal, const SourceRoom& room) {
    constexpr float depth = 1.5F;
    const Transform place = transform_of(portal, nullptr);
    const Box box = standing_box(room.position, room.size);
    const auto reaches = [&](float way) {
        return box.grown(glm::vec3(0.01F))
            .contains(place.translation + place.rotation * glm::vec3(0.0F, portal.size.y / 2, way));
    };
    return reaches(depth) != reaches(-depth) || reaches(depth / 4) != reaches(-depth / 4);
}

class LevelChecker {
public:
    LevelChecker(const SourceLevel& level, Diagnostics& diagnostics) : level_(level), diagnostics_(diagnostics) {}

    void check_settings() {
        warn_if(level_.fog_line != 0 && level_.fog.end <= level_.fog.start, level_.fog_line,
                "there is no fog unless its 'end' is past its 'start'");
        for (const SourceRoom& room : level_.rooms) {
            warn_if(
                room.fog.end <= room.fog.start && (room.fog.start > 0.0F || room.fog.color != SourceRoom().fog.color),
                room.line, "the room has no fog unless its 'fog_end' is past its 'fog_start'");
        }
        warn_if(level_.sun.direction.y >= 0.0F && level_.sun.intensity > 0.0F, level_.sun_line,
                "the sun's 'direction' is the way that its light travels; give it a y below 0");
        for (const SourceLayer& layer :
             level_.terrain ? std::span(level_.terrain->layers) : std::span<const SourceLayer>()) {
            warn_if(layer.slope.x == layer.slope.y || layer.height.x == layer.height.y, layer.line,
                    "the layer covers just one slope or height; give it [least, most]");
        }
    }

    void check_spots() {
        std::unordered_map<std::string_view, std::size_t> names;
        for (const SourcePlacement& placement : level_.placements) {
            check_ground(placement);
            ++names[placement.name];
        }
        std::for_each(level_.lights.begin(), level_.lights.end(),
                      [this](const PlacedEntry& light) { check_ground(light); });
        for (const SourceEmitter& emitter : level_.emitters) {
            const EmitterSettings& own = emitter.settings;
            check_ground(emitter);
            warn_if(emitter.on.entry && names[emitter.on.text] > 1, emitter.on.line,
                    "several placements have this name, and it goes on the first; rename one");
            warn_if(own.loop && own.duration == 0.0F, emitter.line, "'loop' does nothing without a 'duration'");
            warn_if(
                own.duration > 0.0F && std::any_of(own.bursts.begin(), own.bursts.end(),
                                                   [&own](const Burst& burst) { return burst.time >= own.duration; }),
                emitter.line, "a burst never comes, as it is not before the end of the 'duration'");
        }
        for (const SourcePortal& portal : level_.portals) {
            for (const NamedReference* room : {&portal.from, &portal.to}) {
                warn_if(room->entry && !leads_into(portal, level_.rooms[*room->entry]), portal.line,
                        fmt::format("the portal is not in a side of the room '{}'; move or turn it", room->text));
            }
        }
    }

private:
    void warn_if(bool is_suspect, std::size_t line, std::string_view message) {
        if (is_suspect) {
            diagnostics_.warn(Code::LevelDoubt, std::string(message), {.line = line});
        }
    }

    void check_ground(const PlacedEntry& spot) {
        const Box land = level_.terrain ? standing_box(level_.terrain->position, level_.terrain->size) : Box();
        warn_if(spot.on_ground && !land.contains(glm::vec3(spot.position.x, land.min.y, spot.position.z)), spot.line,
                "it is 'on_ground', but there is no terrain under it");
    }

    const SourceLevel& level_;
    Diagnostics& diagnostics_;
};

} // namespace

void warn_of_likely_mistakes(const SourceLevel& level, Diagnostics& diagnostics) {
    LevelChecker checker(level, diagnostics);
    checker.check_settings();
    checker.check_spots();
}

} // namespace kiln::pipeline
