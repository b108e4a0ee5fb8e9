#pragma once

// What the editor draws over a level, and finds under the pointer.

#include "editor/ui/editor_state.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// The three axes at the middle of the selection, by which it is dragged.
struct Handles {
    glm::vec3 origin{0.0F};
    /// Each has the same length in any picture.
    glm::mat3 axes{1.0F};

    [[nodiscard]] std::optional<int> under(const Camera& camera, glm::vec2 pointer) const;
    void draw(Overlay& overlay, const Camera& camera, std::optional<int> lit) const;
};

/// Nothing unless the tool has any, and something with a place is chosen.
[[nodiscard]] std::optional<Handles> handles_of(EditorState& state, const Camera& camera);

/// A dot for each entry in sight that draws nothing itself; the outlines of rooms and portals, and of the selection.
void draw_gizmos(Overlay& overlay, const Camera& camera, EditorState& state);
/// A circle that lies on the terrain.
void draw_ring(Overlay& overlay, const Camera& camera, const Terrain& terrain, const glm::vec3& centre, float radius);

struct Picked {
    EntryId id;
    glm::vec3 point{0.0F};
};

/// A dot, or else a placement's triangle.
[[nodiscard]] std::optional<Picked> pick(EditorState& state, const Camera& camera, glm::vec2 pointer);
/// Those whose positions are seen between two corners.
[[nodiscard]] Selection pick_between(EditorState& state, const Camera& camera, glm::vec2 one, glm::vec2 other);

} // namespace kiln::tool
