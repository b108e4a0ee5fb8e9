#pragma once

#include "kiln-gl/view/model_preview.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// Draws a box's edges, transformed by the matrix.
void draw_box(Overlay& overlay, const Camera& camera, const Box& box, const glm::mat4& matrix, const glm::vec4& color);

/// Lines and names over a model.
struct Guides {
    bool skeleton = false;
    bool tags = false;
    bool bounds = false;
    bool collision = false;

    /// The joint under the pointer is named.
    void draw(Overlay& overlay, const Camera& camera, ModelPreview& preview, glm::vec2 pointer) const;
};

} // namespace kiln::tool
