#pragma once

// What the editor draws over a level, and finds under the pointer.

#include "editor/ui/editor_state.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// The three axes at the middle of the selection, by which it is dragged.
struct Handles {
    glm::vec3 origin{0.0F};
    /// The axes in world space. They are scaled to have the same length on the screen at any distance.
    glm::mat3 axes{1.0F};

    [[nodiscard]] std::optional<int> under(const Camera& camera, glm::vec2 pointer) const;
    void draw(Overlay& overlay, const Camera& camera, std::optional<int> lit) const;
};

/// Returns the handles of the selection, or nothing if the tool has none or no selected entry has a position.
[[nodiscard]] std::optional<Handles> handles_of(EditorState& state, const Camera& camera);

/// Draws a dot for each visible entry that has no mesh, and the outlines of rooms, portals and the selection.
void draw_gizmos(Overlay& overlay, const Camera& camera, EditorState& state);
/// Draws a circle on the terrain.
void draw_ring(Overlay& overlay, const Camera& camera, const Terrain& terrain, const glm::vec3& centre, float radius);

struct Picked {
    EntryId id;
    glm::vec3 point{0.0F};
};

/// Returns the entry under the pointer. A dot takes priority over a placement's triangles.
[[nodiscard]] std::optional<Picked> pick(EditorState& state, const Camera& camera, glm::vec2 pointer);
/// Returns the entries whose positions are inside a rectangle on the screen, given by two opposite corners.
[[nodiscard]] Selection pick_between(EditorState& state, const Camera& camera, glm::vec2 one, glm::vec2 other);

} // namespace kiln::tool
