#pragma once

// The reader of each kind of image, and what they share.

#include <functional>

#include "image/image.hpp"

namespace kiln::pipeline {

[[nodiscard]] Image read_png(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_jpeg(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_bmp(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_tga(ByteSpan file, const Limits& limits);

[[nodiscard]] Image read_dds(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_psd(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_radiance(ByteSpan file, const Limits& limits);

/// Is called with an image's width and height before its pixels are allocated, and fails if they are too many.
using SizeCheck = std::function<void(std::uint64_t, std::uint64_t)>;

// These are in the module of codecs; see os/codec_module.hpp.
extern "C" void kiln_read_tiff(ByteSpan file, const SizeCheck& check_size, Image& image);
extern "C" void kiln_read_webp(ByteSpan file, const SizeCheck& check_size, Image& image);
/// It leaves the image's texels empty.
extern "C" void kiln_read_exr(ByteSpan file, const SizeCheck& check_size, Image& image);

/// Converts premultiplied alpha to straight alpha.
inline void divide_by_alpha(Image& image) {
    for (Texel& texel : image.texels) {
        for (std::size_t channel = 0; channel < 3 && texel[3] > 0; ++channel) {
            texel[channel] = static_cast<std::uint8_t>(std::min((255 * texel[channel] + texel[3] / 2) / texel[3], 255));
        }
    }
}

/// TGA has no signature; this says whether the header's fields make sense.
[[nodiscard]] bool looks_like_tga(ByteSpan file);

/// Fails if a header's size is zero or past the limit.
void check_image_size(std::uint64_t width, std::uint64_t height, const Limits& limits, bool has_floats = false);

/// Opaque black.
[[nodiscard]] Image blank_image(std::uint32_t width, std::uint32_t height);

void flip_rows(Image& image);

/// Programs that do not use a file's fourth channel often leave it zero; this makes such an image opaque.
void ignore_unused_alpha(Image& image);

} // namespace kiln::pipeline
