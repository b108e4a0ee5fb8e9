#pragma once

#include <array>
#include <vector>

#include "gl.hpp"
#include "kiln/draw_list.hpp"
#include "kiln/renderer.hpp"

namespace kiln::render {

/// A texture's mips in video memory, from one of them down to the smallest.
class VideoTexture {
public:
    /// Makes it start at mip `top`. It sends the mips that it lacks, and what has changed in a dynamic one. `regions`
    /// is room to work in.
    void update(const Drawn<Texture>& texture, std::size_t top, const RenderSettings& settings,
                std::vector<Region>& regions, FrameStats& stats);
    /// Drops the mips before `top`, which needs none of the texture's bytes.
    void reduce(std::size_t top);

    /// Later than was asked for if the driver had no room.
    [[nodiscard]] std::size_t top() const { return top_; }
    /// Returns whether it is white, since neither the driver nor the settings can decode its format.
    [[nodiscard]] bool is_blank() const { return is_blank_; }
    /// 0 until it is sent.
    [[nodiscard]] GLuint name() const { return object_; }

private:
    /// Returns false, and changes nothing, if the driver has no room.
    bool start_at(std::size_t top);
    void choose_format(const Texture& texture, const RenderSettings& settings);
    void send(const Texture& texture, std::size_t mip, const RenderSettings& settings, FrameStats& stats) const;
    void send_changes(const Texture& texture, std::vector<Region>& regions, FrameStats& stats) const;

    TextureObject object_;
    GLenum target_ = GL_TEXTURE_2D;
    GLenum format_ = 0;
    std::array<GLint, 4> swizzle_{};
    bool is_decoded_ = false;
    bool is_blank_ = false;
    glm::uvec2 size_{0};
    std::size_t mip_count_ = 0;
    std::size_t top_ = 0;
    std::uint64_t revision_ = 0;
};

} // namespace kiln::render
