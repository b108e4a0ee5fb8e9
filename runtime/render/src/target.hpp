#pragma once

#include "gl.hpp"
#include "kiln/renderer.hpp"

namespace kiln::render {

/// The renderer's picture: sRGB, with its colours multiplied by its alpha.
class Target {
public:
    /// It keeps what it has, if that is of this size.
    [[nodiscard]] Result<void> resize(glm::uvec2 size, std::uint32_t samples);
    [[nodiscard]] glm::uvec2 size() const { return size_; }
    /// As they were asked for.
    [[nodiscard]] std::uint32_t samples() const { return samples_; }

    /// Binds and clears what a scene is drawn into. The colour is linear.
    void begin_scene(const glm::vec4& color) const;
    /// Returns a texture with mipmaps that holds what has been drawn of the scene so far.
    [[nodiscard]] GLuint copy_background() const;
    void end_scene() const;
    /// Binds what `end_scene` gave.
    void begin_overlay() const;

    [[nodiscard]] GLuint texture() const { return picture_; }
    [[nodiscard]] Picture read() const;
    void copy_to(GLuint framebuffer, glm::uvec2 size) const;

private:
    glm::uvec2 size_{0};
    std::uint32_t samples_ = 0;
    TextureObject picture_;
    /// None with one sample a pixel.
    TextureObject sampled_;
    TextureObject depth_;
    Framebuffer scene_;
    Framebuffer finished_;
    /// Made when a scene first needs them.
    mutable TextureObject background_;
    mutable Framebuffer background_framebuffer_;
};

} // namespace kiln::render
