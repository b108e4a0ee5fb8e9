#include "video_texture.hpp"

#include <algorithm>
#include <array>
#include "format/texture_formats.hpp"

namespace kiln::render {
namespace {

GLenum format_of(TextureFormat format, bool srgb) {
    const format::TextureFormatInfo& info = format::info_of(format);
    return srgb && info.has_srgb() ? info.gl_srgb_format : info.gl_format;
}

bool holds(const Region& outer, const Region& inner) {
    return outer.x <= inner.x && outer.y <= inner.y && outer.x + outer.width >= inner.x + inner.width &&
           outer.y + outer.height >= inner.y + inner.height;
}

} // namespace

bool VideoTexture::start_at(std::size_t top) {
    const auto size_of = [this](std::size_t mip) {
        return glm::ivec2(glm::max(size_ >> static_cast<std::uint32_t>(mip), 1U));
    };
    TextureObject object = make_texture(target_);
    glTextureStorage2D(object, static_cast<GLsizei>(mip_count_ - top), format_, size_of(top).x, size_of(top).y);
    if (!has_storage(object)) {
        return false;
    }
    glTextureParameteriv(object, GL_TEXTURE_SWIZZLE_RGBA, swizzle_.data());
    for (std::size_t mip = std::max(top, top_); mip < mip_count_; ++mip) {
        glCopyImageSubData(object_, target_, static_cast<GLint>(mip - top_), 0, 0, 0, object, target_,
                           static_cast<GLint>(mip - top), 0, 0, 0, size_of(mip).x, size_of(mip).y,
                           target_ == GL_TEXTURE_CUBE_MAP ? 6 : 1);
    }
    object_ = std::move(object);
    top_ = top;
    return true;
}

void VideoTexture::choose_format(const Texture& texture, const RenderSettings& settings) {
    const TextureFormat own = texture.format();
    if (format::is_astc(own)) {
        is_decoded_ = !epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr");
        is_blank_ = is_decoded_ && settings.decode_astc == nullptr;
    } else {
        is_decoded_ = settings.decodes_for_software && own == TextureFormat::Bc7 && is_software_driver();
    }
    format_ = format_of(is_decoded_ ? TextureFormat::Rgba8 : own, texture.srgb());
    using Swizzle = std::array<GLint, 4>;
    swizzle_ = format::info_of(own).channels == 1 ? Swizzle{GL_RED, GL_RED, GL_RED, GL_ONE}
               : texture.has_y_in_alpha()         ? Swizzle{GL_RED, GL_ALPHA, GL_ZERO, GL_ONE}
                                                  : Swizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
}

void VideoTexture::send(const Texture& texture, std::size_t mip, const RenderSettings& settings,
                        FrameStats& stats) const {
    const auto level = static_cast<GLint>(mip - top_);
    const format::TextureFormatInfo& info = format::info_of(is_decoded_ ? TextureFormat::Rgba8 : texture.format());
    const bool plain = !info.is_compressed();
    const GLenum channels = info.gl_pixel_format;
    const GLenum type = info.gl_pixel_type;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (GLint face = 0; face < static_cast<GLint>(texture.face_count()); ++face) {
        const Mip image = texture.mip(mip, face);
        const glm::ivec2 size(image.width, image.height);
        const auto bytes = static_cast<GLsizei>(image.data.size());
        std::vector<std::uint8_t> decoded(is_decoded_ ? std::size_t{4} * image.width * image.height : 0, 255);
        const void* data = image.data.data();
        if (is_decoded_) {
            if (!decode_mip(texture.format(), image, decoded) && settings.decode_astc != nullptr) {
                settings.decode_astc(texture, image, decoded);
            }
            data = decoded.data();
        }
        if (target_ == GL_TEXTURE_CUBE_MAP && plain) {
            glTextureSubImage3D(object_, level, 0, 0, face, size.x, size.y, 1, channels, type, data);
        } else if (target_ == GL_TEXTURE_CUBE_MAP) {
            glCompressedTextureSubImage3D(object_, level, 0, 0, face, size.x, size.y, 1, format_, bytes, data);
        } else if (plain) {
            glTextureSubImage2D(object_, level, 0, 0, size.x, size.y, channels, type, data);
        } else {
            glCompressedTextureSubImage2D(object_, level, 0, 0, size.x, size.y, format_, bytes, data);
        }
        stats.bytes_uploaded += is_decoded_ ? decoded.size() : image.data.size();
    }
}

void VideoTexture::send_changes(const Texture& texture, std::vector<Region>& regions, FrameStats& stats) const {
    constexpr std::size_t texel_size = 4;
    const Mip image = texture.mip(0);
    const auto area = [](const Region& region) { return std::size_t{region.width} * region.height; };
    std::sort(regions.begin(), regions.end(),
              [area](const Region& left, const Region& right) { return area(left) > area(right); });
    glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(image.width));
    for (auto region = regions.begin(); region != regions.end() && area(*region) > 0; ++region) {
        if (std::none_of(regions.begin(), region, [region](const Region& sent) { return holds(sent, *region); })) {
            const glm::ivec4 place(region->x, region->y, region->width, region->height);
            glTextureSubImage2D(object_, 0, place.x, place.y, place.z, place.w, GL_RGBA, GL_UNSIGNED_BYTE,
                                &image.data[texel_size * (std::size_t{region->y} * image.width + region->x)]);
            stats.bytes_uploaded += texel_size * area(*region);
        }
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void VideoTexture::update(const Drawn<Texture>& texture, std::size_t top, const RenderSettings& settings,
                          std::vector<Region>& regions, FrameStats& stats) {
    const Texture& source = *texture.resource;
    const std::uint64_t before = stats.bytes_uploaded;
    const std::uint64_t sent = std::exchange(revision_, texture.changes != nullptr ? texture.changes->revision() : 0);
    if (object_ == 0) {
        target_ = source.face_count() > 1 ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
        choose_format(source, settings);
        size_ = {source.width(), source.height()};
        top_ = mip_count_ = source.mip_count();
    } else if (sent != revision_) {
        regions.clear();
        if (!texture.changes->since(sent, [&regions](const Region& region) { regions.push_back(region); })) {
            regions.push_back({.width = size_.x, .height = size_.y});
        }
        send_changes(source, regions, stats);
    }
    const std::size_t had = top_;
    while (top != had && !start_at(top) && top < had) {
        ++top;
    }
    for (std::size_t mip = top_; mip < had; ++mip) {
        send(source, mip, settings, stats);
    }
    stats.texture_uploads += stats.bytes_uploaded > before ? 1 : 0;
}

void VideoTexture::reduce(std::size_t top) {
    if (object_ != 0 && top > top_) {
        start_at(top);
    }
}

} // namespace kiln::render
