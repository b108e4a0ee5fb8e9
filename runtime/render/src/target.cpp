#include "target.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace kiln::render {
namespace {

constexpr std::uint32_t longest_side = 16384;
constexpr std::size_t pixel_size = 4;

TextureObject make_image(GLenum format, glm::ivec2 size, GLsizei samples) {
    TextureObject image = make_texture(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D);
    if (samples > 1) {
        glTextureStorage2DMultisample(image, samples, format, size.x, size.y, GL_TRUE);
    } else {
        glTextureStorage2D(image, 1, format, size.x, size.y);
    }
    return image;
}

void divide_by_alpha(std::span<std::uint8_t> pixel) {
    const unsigned alpha = pixel[3];
    for (std::uint8_t& channel : pixel.first(3)) {
        channel = static_cast<std::uint8_t>(std::min((255 * channel + alpha / 2) / alpha, 255U));
    }
}

} // namespace

Result<void> Target::resize(glm::uvec2 size, std::uint32_t samples) {
    if (std::min(size.x, size.y) == 0 || std::max(size.x, size.y) > longest_side) {
        return tl::unexpected(Error{ErrorCode::OutOfRange, "picture", "each side must be from 1 to 16384 pixels"});
    }
    if (size == size_ && samples == samples_) {
        return {};
    }
    *this = {};
    // A cut-out's coverage is a mask in one int.
    auto count = static_cast<GLint>(std::clamp(samples, 1U, 16U));
    for (const GLenum limit : {GL_MAX_COLOR_TEXTURE_SAMPLES, GL_MAX_DEPTH_TEXTURE_SAMPLES}) {
        GLint most = 1;
        glGetIntegerv(limit, &most);
        count = std::min(count, most);
    }
    picture_ = make_image(GL_SRGB8_ALPHA8, size, 1);
    sampled_ = count > 1 ? make_image(GL_SRGB8_ALPHA8, size, count) : TextureObject();
    depth_ = make_image(GL_DEPTH_COMPONENT32F, size, count);
    scene_ = make_framebuffer(count > 1 ? sampled_ : picture_, depth_);
    finished_ = make_framebuffer(picture_, 0);
    if (glCheckNamedFramebufferStatus(scene_, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE ||
        glCheckNamedFramebufferStatus(finished_, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        *this = {};
        return tl::unexpected(
            Error{ErrorCode::OutOfRange, "picture", "the driver has no room for it; ask for a smaller one"});
    }
    size_ = size;
    samples_ = samples;
    return {};
}

void Target::begin_scene(const glm::vec4& color) const {
    constexpr float farthest = 0.0F;
    glBindFramebuffer(GL_FRAMEBUFFER, scene_);
    glViewport(0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y));
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDepthMask(GL_TRUE);
    glClearNamedFramebufferfv(scene_, GL_COLOR, 0, &color.x);
    glClearNamedFramebufferfv(scene_, GL_DEPTH, 0, &farthest);
}

GLuint Target::copy_background() const {
    const glm::ivec2 size(size_);
    if (background_ == 0) {
        background_ = make_texture(GL_TEXTURE_2D);
        glTextureStorage2D(background_, std::bit_width(std::max(size_.x, size_.y)), GL_SRGB8_ALPHA8, size.x, size.y);
        background_framebuffer_ = make_framebuffer(background_, 0);
    }
    glBlitNamedFramebuffer(scene_, background_framebuffer_, 0, 0, size.x, size.y, 0, 0, size.x, size.y,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glGenerateTextureMipmap(background_);
    return background_;
}

void Target::end_scene() const {
    if (const glm::ivec2 size(size_); sampled_ != 0) {
        glBlitNamedFramebuffer(scene_, finished_, 0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT,
                               GL_NEAREST);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void Target::begin_overlay() const {
    glBindFramebuffer(GL_FRAMEBUFFER, finished_);
    glViewport(0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y));
}

Picture Target::read() const {
    const std::size_t row_size = pixel_size * size_.x;
    Picture picture{size_, std::vector<std::uint8_t>(row_size * size_.y)};
    if (picture.rgba.empty()) {
        return picture;
    }
    std::uint8_t* rows = picture.rgba.data();
    glGetTextureImage(picture_, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(picture.rgba.size()), rows);
    for (std::size_t row = 0; row < size_.y / 2; ++row) {
        std::swap_ranges(rows + row * row_size, rows + (row + 1) * row_size, rows + (size_.y - 1 - row) * row_size);
    }
    for (std::size_t start = 0; start < picture.rgba.size(); start += pixel_size) {
        if (const std::uint8_t alpha = rows[start + 3]; alpha > 0 && alpha < 255) {
            divide_by_alpha({rows + start, pixel_size});
        }
    }
    return picture;
}

void Target::copy_to(GLuint framebuffer, glm::uvec2 size) const {
    if (const glm::ivec4 ends(size_, size); finished_ != 0) {
        glBlitNamedFramebuffer(finished_, framebuffer, 0, 0, ends.x, ends.y, 0, 0, ends.z, ends.w, GL_COLOR_BUFFER_BIT,
                               size == size_ ? GL_NEAREST : GL_LINEAR);
    }
}

} // namespace kiln::render
