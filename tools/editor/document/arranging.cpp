#include "editor/document/arranging.hpp"

#include <algorithm>
#include <cmath>

#include "cook/level/level_file.hpp"
#include "source/source_transform.hpp"

namespace kiln::editing {
namespace {

using namespace pipeline;

/// The placement that an emitter is on.
std::optional<EntryId> carrier_of(const SourceLevel& level, EntryId id) {
    const auto entry = id.section == Section::Emitter ? level.emitters[id.index].on.entry : std::nullopt;
    return entry ? std::optional(EntryId{Section::Placement, *entry}) : std::nullopt;
}

/// Those that have a place, and are not carried along by another of them.
Selection movable(const SourceLevel& level, Selection ids) {
    const Selection all = ids;
    std::erase_if(ids, [&](EntryId id) {
        const std::optional<EntryId> carrier = spot_of(level, id) != nullptr ? carrier_of(level, id) : std::nullopt;
        return spot_of(level, id) == nullptr || (carrier && all.contains(*carrier));
    });
    return ids;
}

glm::vec3 turned(glm::vec3 rotation, int axis, float degrees) {
    // Where no later axis is turned about, the angles just add up.
    if (axis == 2 || (rotation.z == 0.0F && (axis == 1 || rotation.y == 0.0F))) {
        rotation[axis] = std::remainder(rotation[axis] + degrees, 360.0F);
        return snapped(rotation);
    }
    const glm::dmat3 matrix = glm::mat3_cast(axis_rotation(axis, degrees) * euler_rotation(rotation));
    const double level = std::hypot(matrix[0].x, matrix[0].y);
    const bool is_locked = level < 1e-6;
    return snapped(glm::degrees(
        glm::dvec3(is_locked ? std::atan2(-matrix[2].y, matrix[1].y) : std::atan2(matrix[1].z, matrix[2].z),
                   std::atan2(-matrix[0].z, level), is_locked ? 0.0 : std::atan2(matrix[0].y, matrix[0].x))));
}

SourcePortal portal_near(const SourceLevel& level, const glm::vec3& point) {
    if (level.rooms.empty()) {
        fail(Code::Level, "a portal is in the wall of a room; add a room first");
    }
    SourcePortal portal{.size = {2.0F, 3.0F}};
    glm::vec3 beyond(0.0F);
    float nearest = INFINITY;
    for (const SourceRoom& room : level.rooms) {
        const Box box = standing_box(room.position, room.size);
        for (const auto& [axis, side] : {std::pair(0, -1.0F), {0, 1.0F}, {2, -1.0F}, {2, 1.0F}}) {
            glm::vec3 sill = glm::clamp(point, box.min, box.max);
            sill[axis] = side < 0.0F ? box.min[axis] : box.max[axis];
            if (glm::distance(sill, point) < nearest) {
                nearest = glm::distance(sill, point);
                portal.position = snapped(sill);
                portal.rotation.y = axis == 0 ? 90.0F : 0.0F;
                portal.from.text = room.name;
                beyond = sill + glm::vec3(0.0F, 0.5F, 0.0F);
                beyond[axis] += side * 0.5F;
            }
        }
    }
    for (const SourceRoom& room : level.rooms) {
        if (room.name != portal.from.text && standing_box(room.position, room.size).contains(beyond)) {
            portal.to.text = room.name;
        }
    }
    return portal;
}

} // namespace

float snapped(float value, float step) {
    const double stepped = step > 0.0F ? std::round(value / static_cast<double>(step)) * step : value;
    return static_cast<float>(std::round(stepped * 1000) / 1000);
}

glm::vec3 snapped(const glm::vec3& value, float step) {
    return {snapped(value.x, step), snapped(value.y, step), snapped(value.z, step)};
}

std::optional<Transform> place_of(const SourceLevel& level, EntryId id, const Terrain* terrain) {
    const PlacedEntry* spot = spot_of(level, id);
    if (spot == nullptr) {
        return std::nullopt;
    }
    Transform own = transform_of(*spot, terrain);
    own.scale = id.section == Section::Placement ? level.placements[id.index].scale : own.scale;
    const std::optional<EntryId> carrier = carrier_of(level, id);
    return carrier ? combined(place_of(level, *carrier, terrain).value(), own) : own;
}

void move(SourceLevel& level, const Selection& ids, const glm::vec3& offset) {
    for (const EntryId id : movable(level, ids)) {
        const std::optional<EntryId> carrier = carrier_of(level, id);
        const Transform frame = carrier ? place_of(level, *carrier, nullptr).value() : Transform();
        const glm::vec3 own = glm::conjugate(frame.rotation) * offset / frame.scale;
        glm::vec3& position = spot_of(level, id)->position;
        position = glm::mix(position, snapped(position + own), glm::notEqual(own, glm::vec3(0.0F)));
    }
}

void turn(SourceLevel& level, const Selection& ids, int axis, float degrees) {
    const Selection spots = movable(level, ids);
    Box around;
    for (const EntryId id : spots) {
        around.add(place_of(level, id, nullptr)->translation);
    }
    for (const EntryId id : spots) {
        const glm::dvec3 arm = place_of(level, id, nullptr)->translation - around.centre();
        move(level, {id}, axis_rotation(axis, degrees) * arm - arm);
        if (id.section != Section::Room && id.section != Section::Light) {
            spot_of(level, id)->rotation = turned(spot_of(level, id)->rotation, axis, degrees);
        }
    }
}

void scale(SourceLevel& level, const Selection& ids, const glm::vec3& factors) {
    const auto grow = [](float& value, float factor) {
        const float grown = snapped(value * factor);
        value = factor == 1.0F || grown == 0.0F ? value * factor : grown;
    };
    const auto grow_all = [&](auto& values) {
        for (int axis = 0; axis < values.length(); ++axis) {
            grow(values[axis], factors[axis]);
        }
    };
    for (const auto& [section, index] : ids) {
        if (section == Section::Placement) {
            grow_all(level.placements[index].scale);
        } else if (section == Section::Room) {
            grow_all(level.rooms[index].size);
        } else if (section == Section::Portal) {
            grow_all(level.portals[index].size);
        } else if (section == Section::Emitter) {
            grow_all(level.emitters[index].settings.extent);
        } else if (section == Section::Light) {
            grow(level.lights[index].range, factors.x != 1.0F ? factors.x : factors.y * factors.z);
        }
    }
}

glm::vec3 foot_of(const SourceLevel& level, EntryId id, const Box& bounds) {
    if (bounds.empty()) {
        return glm::vec3(0.0F);
    }
    Transform place = place_of(level, id, nullptr).value();
    place.translation = {};
    const Box box = transformed(bounds, to_matrix(place));
    const bool is_over_it = box.grown(glm::vec3(1e-3F)).contains({0.0F, box.min.y, 0.0F});
    return {is_over_it ? 0.0F : box.centre().x, box.min.y, is_over_it ? 0.0F : box.centre().z};
}

void rest_on(SourceLevel& level, EntryId id, const Hit& hit, const Box& bounds, const Terrain* terrain) {
    if (PlacedEntry* spot = spot_of(level, id); spot != nullptr && !carrier_of(level, id)) {
        spot->on_ground =
            level.terrain && !hit.instance && id.section != Section::Room && id.section != Section::Portal;
        const glm::vec3 foot = foot_of(level, id, bounds);
        const auto ground = [&](const glm::vec3& point) {
            return terrain != nullptr ? terrain->height(point.x, point.z) : 0.0F;
        };
        const float base = spot->on_ground ? ground(spot->position + foot) - ground(spot->position) : hit.point.y;
        spot->position.y = snapped(base - foot.y) + 0.0F;
    }
}

void stand_at(SourceLevel& level, EntryId id, const Hit& hit, const Box& bounds, const Terrain* terrain) {
    spot_of(level, id)->position = snapped(hit.point - foot_of(level, id, bounds));
    rest_on(level, id, hit, bounds, terrain);
}

void add_at(SourceLevel& level, Section section, const Hit& hit, bool follows_ground, const std::string& object,
            const Box& bounds, const Terrain* terrain) {
    if (section == Section::Portal) {
        level.portals.push_back(portal_near(level, hit.point));
        return;
    }
    const auto named = [&](const char* name) { return PlacedEntry{.name = FreeNames(level, section).claim(name)}; };
    if (section == Section::Light) {
        level.lights.push_back({named("light"), {1.0F, 0.8F, 0.55F}, 6.0F});
    } else if (section == Section::Room) {
        level.rooms.push_back({named("room"), {8.0F, 4.0F, 8.0F}});
    } else if (section == Section::Emitter) {
        level.emitters.push_back({named("emitter")});
        level.emitters.back().settings.rate = 30.0F;
    } else {
        level.placements.push_back({object.empty() ? named("marker") : PlacedEntry(), {object}});
    }
    const EntryId id{section, count_of(level, section) - 1};
    spot_of(level, id)->position = snapped(hit.point);
    if (follows_ground) {
        stand_at(level, id, hit, bounds, terrain);
    }
    spot_of(level, id)->position.y += section == Section::Light ? 2.0F : 0.0F;
}

} // namespace kiln::editing
