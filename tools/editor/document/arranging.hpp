#pragma once

// Changes to a copy of a level, which `Document::change` then takes. What is chosen and has no place is left alone.
// Results are rounded to thousandths, so that the file stays readable.

#include "editor/document/mentions.hpp"
#include "kiln/collision.hpp"
#include "kiln/terrain.hpp"

namespace kiln::editing {

/// To the nearest multiple of `step`, or with 0 of a thousandth.
[[nodiscard]] float snapped(float value, float step = 0.0F);
[[nodiscard]] glm::vec3 snapped(const glm::vec3& value, float step = 0.0F);

/// Where an entry is in the world, or nothing. An emitter on a tag is taken as on its placement. `terrain` may be null.
[[nodiscard]] std::optional<Transform> place_of(const pipeline::SourceLevel& level, pipeline::EntryId id,
                                                const Terrain* terrain);

void move(pipeline::SourceLevel& level, const Selection& ids, const glm::vec3& offset);
/// About an axis of the world, from 0 for X, through the middle of their positions. Rooms and lights only go along.
void turn(pipeline::SourceLevel& level, const Selection& ids, int axis, float degrees);
/// Each along its own axes: a placement's scale, a room's or a portal's size, a light's range, an emitter's extent.
void scale(pipeline::SourceLevel& level, const Selection& ids, const glm::vec3& factors);

/// Puts it at the height of what was hit. On the terrain it follows that from then on, if its kind can.
void rest_on(pipeline::SourceLevel& level, pipeline::EntryId id, const Hit& hit);

/// Adds a light, a room, a portal, an emitter, or a placement of that object, at what was hit. A portal goes into the
/// nearest wall of a room, and joins what is on its two sides.
void add_at(pipeline::SourceLevel& level, pipeline::Section section, const Hit& hit, bool follows_ground,
            const std::string& object = "");

} // namespace kiln::editing
