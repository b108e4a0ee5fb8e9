#pragma once

// The reader of each kind of image, and what they share.

#include "image/image.hpp"

namespace kiln::pipeline {

[[nodiscard]] Image read_png(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_jpeg(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_bmp(ByteSpan file, const Limits& limits);
[[nodiscard]] Image read_tga(ByteSpan file, const Limits& limits);

/// TGA has no signature; this says whether the header's fields make sense.
[[nodiscard]] bool looks_like_tga(ByteSpan file);

/// Fails if a header's size is zero or past the limit.
void check_image_size(std::uint64_t width, std::uint64_t height, const Limits& limits);

/// Opaque black.
[[nodiscard]] Image blank_image(std::uint32_t width, std::uint32_t height);

void flip_rows(Image& image);

/// Programs that do not use a file's fourth channel often leave it zero; this makes such an image opaque.
void ignore_unused_alpha(Image& image);

} // namespace kiln::pipeline
