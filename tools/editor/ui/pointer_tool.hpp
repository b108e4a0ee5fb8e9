#pragma once

#include "editor/ui/brush_tool.hpp"
#include "editor/ui/handles.hpp"

namespace kiln::tool {

/// Handles the left mouse button in the level, for whichever tool is selected.
class PointerTool {
public:
    explicit PointerTool(EditorState& state) : state_(state), brush_(state) {}

    /// Call it each frame. `is_free` is true if the pointer is not over a panel.
    void update(const Input& input, const Camera& camera, bool is_free, Overlay& overlay);

    [[nodiscard]] bool is_dragging() const { return drag_ || brush_.is_dragging(); }
    /// Cancels a drag that is under way.
    void cancel();

private:
    struct Drag {
        glm::vec2 start{0.0F};
        /// The point in the world at which the drag started. Unset for a selection rectangle.
        std::optional<glm::vec3> point;
        /// The axis of the handle that is being dragged, and the handles as they were at the start.
        std::optional<int> axis;
        Handles handles;
        bool has_moved = false;
    };

    void add(const Input& input, const Camera& camera, bool is_free, Overlay& overlay);
    void take_hold(const Input& input, const Camera& camera);
    void frame(const Input& input, const Camera& camera, Overlay& overlay);
    void drag(const Input& input, const Camera& camera);
    void drag_to_move(const Input& input, const Camera& camera);

    EditorState& state_;
    BrushTool brush_;
    std::optional<Drag> drag_;
};

} // namespace kiln::tool
