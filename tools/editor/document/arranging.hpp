#pragma once

// Changes to a copy of a level, which `Document::change` then takes. What is chosen and has no place is left alone.
// Results are rounded to thousandths, so that the file stays readable.

#include "editor/document/mentions.hpp"
#include "kiln/collision.hpp"
#include "kiln/terrain.hpp"

namespace kiln::editing {

/// Rounds a value to the nearest multiple of `step`, or to a thousandth if `step` is 0.
[[nodiscard]] float snapped(float value, float step = 0.0F);
[[nodiscard]] glm::vec3 snapped(const glm::vec3& value, float step = 0.0F);

/// Returns an entry's transform in the world, or nothing if it has no position. An emitter on a tag is treated as if it
/// were on the tag's placement. `terrain` may be null.
[[nodiscard]] std::optional<Transform> place_of(const pipeline::SourceLevel& level, pipeline::EntryId id,
                                                const Terrain* terrain);

void move(pipeline::SourceLevel& level, const Selection& ids, const glm::vec3& offset);
/// Rotates the entries about a world axis (0 for X) through the middle of their positions. Rooms and lights move, but
/// keep their orientation.
void turn(pipeline::SourceLevel& level, const Selection& ids, int axis, float degrees);
/// Scales each entry along its own axes: a placement's scale, a room's or a portal's size, a light's range, or an
/// emitter's extent.
void scale(pipeline::SourceLevel& level, const Selection& ids, const glm::vec3& factors);

/// Returns the way from an entry's position to the point on which it stands. That is at the bottom of `bounds`, which
/// are its model's and may be empty. It is under the pivot, or under their middle if the pivot is off to a side.
[[nodiscard]] glm::vec3 foot_of(const pipeline::SourceLevel& level, pipeline::EntryId id, const Box& bounds);

/// Moves an entry up or down until its foot rests on a ray's hit. If the hit is on the terrain, a placement follows the
/// terrain's height from then on. `terrain` may be null.
void rest_on(pipeline::SourceLevel& level, pipeline::EntryId id, const Hit& hit, const Box& bounds,
             const Terrain* terrain);
/// The same, and it first moves the entry sideways, so that its foot is over the hit.
void stand_at(pipeline::SourceLevel& level, pipeline::EntryId id, const Hit& hit, const Box& bounds,
              const Terrain* terrain);

/// Adds a light, a room, a portal, an emitter or a placement of an object at a ray's hit. A portal goes into the
/// nearest wall of a room, and joins the spaces on its two sides.
void add_at(pipeline::SourceLevel& level, pipeline::Section section, const Hit& hit, bool follows_ground,
            const std::string& object = "", const Box& bounds = {}, const Terrain* terrain = nullptr);

} // namespace kiln::editing
