#pragma once

// What the editor draws over a level, and finds under the pointer.

#include "editor/ui/editor_state.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// Draws a dot for each visible entry that has no mesh, and the outlines of rooms, portals and the selection.
void draw_gizmos(Overlay& overlay, const Camera& camera, EditorState& state);
/// Draws the snapping grid on the surface at a pixel, and around that. From far off it shows only some of its lines.
void draw_grid(Overlay& overlay, const Camera& camera, EditorState& state, glm::vec2 pixel);
/// Draws a circle on the terrain, or a level one if that is null.
void draw_ring(Overlay& overlay, const Camera& camera, const Terrain* terrain, const glm::vec3& centre, float radius);

struct Picked {
    EntryId id;
    glm::vec3 point{0.0F};
};

/// Returns the entry under the pointer. A dot takes priority over a placement's triangles.
[[nodiscard]] std::optional<Picked> pick(EditorState& state, const Camera& camera, glm::vec2 pointer);
/// Returns the entries whose positions are inside a rectangle on the screen, given by two opposite corners.
[[nodiscard]] Selection pick_between(EditorState& state, const Camera& camera, glm::vec2 one, glm::vec2 other);

} // namespace kiln::tool
