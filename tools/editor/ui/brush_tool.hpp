#pragma once

#include "editor/ui/editor_state.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// Handles the left mouse button for the tools that sculpt, paint and scatter.
class BrushTool {
public:
    explicit BrushTool(EditorState& state) : state_(state) {}

    /// Call it each frame. `is_free` is true if the pointer is not over a panel.
    void update(const Input& input, const Camera& camera, bool is_free, Overlay& overlay);

    [[nodiscard]] bool is_dragging() const { return stroke_.has_value(); }
    /// Takes back a stroke that is under way.
    void cancel();

private:
    struct Stroke {
        /// What was under the pointer when it began.
        Hit start;
        std::optional<editing::Scattering> scattering;
        /// What a scatter stroke with Shift has passed over.
        Selection erased;
    };

    void begin(const Input& input, const Hit& hit);
    void change_terrain(const glm::vec3& point, float seconds);
    void scatter(const glm::vec3& point);
    [[nodiscard]] std::optional<Hit> ground_at(glm::vec2 place);
    void end();

    EditorState& state_;
    std::optional<Stroke> stroke_;
    std::uint32_t strokes_ = 0;
};

} // namespace kiln::tool
