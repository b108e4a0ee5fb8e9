#pragma once

#include "editor/ui/editor_state.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// How near, in pixels at the display's usual scale, the pointer must be to take hold of something.
inline constexpr float grip_pixels = 8.0F;

/// The three axes at the middle of the selection, by which it is dragged, or the rings around them.
struct Handles {
    glm::vec3 origin{0.0F};
    /// The axes in world space. They are scaled to have the same length on the screen at any distance.
    glm::mat3 axes{1.0F};
    bool are_rings = false;

    [[nodiscard]] std::optional<int> under(const Camera& camera, glm::vec2 pointer) const;
    /// Returns the degrees by which a drag between two pixels turns the ring around an axis.
    [[nodiscard]] float angle(const Camera& camera, int axis, glm::vec2 from, glm::vec2 to) const;
    void draw(Overlay& overlay, const Camera& camera, std::optional<int> lit) const;
};

/// Returns the handles of the selection, or nothing if the tool has none or no selected entry has a position.
[[nodiscard]] std::optional<Handles> handles_of(EditorState& state, const Camera& camera);

} // namespace kiln::tool
