#pragma once

#include "device.hpp"
#include "overlay_state.hpp"

namespace kiln::render {

/// Draws Dear ImGui's lists into the bound framebuffer.
class OverlayPass {
public:
    explicit OverlayPass(Device& device);

    void draw(const ImDrawData& data, std::span<const OverlayImage> images, std::vector<Error>& errors);

private:
    void draw_list(const ImDrawList& list, glm::vec2 size, std::span<const OverlayImage> images);

    Device& device_;
    VertexArray vertex_array_ = make_vertex_array();
};

} // namespace kiln::render
