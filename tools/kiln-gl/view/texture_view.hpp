#pragma once

#include "kiln/overlay.hpp"

namespace kiln::tool {

/// Shows one texture between the panels, to pan and zoom in. Call it within an overlay's frame.
class TextureView {
public:
    /// Adds its facts and controls to the current panel.
    void show_controls(const Texture& texture);
    /// Covers the picture.
    void draw(Overlay& overlay, const Handle<Texture>& texture, const Input& input);

    std::size_t mip = 0;
    /// Its place in `texture_channels`.
    std::size_t channel = 0;
    float stops = 0.0F;

private:
    void steer(const Input& input, bool may_start);

    /// What `picture_` was made of.
    std::tuple<Hash, std::size_t, std::size_t, float> made_of_;
    std::optional<DynamicTexture> picture_;
    float zoom_ = 1.0F;
    /// Of its middle from the window's, in pixels.
    glm::vec2 offset_{0.0F};
    bool is_dragging_ = false;
};

} // namespace kiln::tool
