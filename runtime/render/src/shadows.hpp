#pragma once

#include "mesh_pass.hpp"
#include "stage.hpp"

namespace kiln::render {

/// The sun's shadow maps, side by side in one texture.
class Shadows {
public:
    /// Fits the maps to the camera's view, finds what casts into each, and tells `lighting` how to read them. With
    /// `wanted` off there are none.
    void collect(const Stage& stage, const Camera& camera, const RenderSettings& settings, bool wanted,
                 LightingBlock& lighting);
    [[nodiscard]] std::span<PreparedView> views() { return views_; }

    /// Once the views are prepared. It leaves the maps bound to their unit.
    void draw(Device& device, MeshPass& pass);

private:
    std::vector<PreparedView> views_;
    glm::ivec2 size_{0};
    TextureObject texture_;
    Framebuffer framebuffer_;
};

} // namespace kiln::render
