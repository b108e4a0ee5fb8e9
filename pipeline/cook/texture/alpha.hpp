#pragma once

#include "image/image.hpp"
#include "kiln/material.hpp"

namespace kiln::pipeline {

/// What the image's alpha looks like: all solid; solid and clear, with at most soft edges between; or anything else.
[[nodiscard]] AlphaMode classify_alpha(const Image& image);

/// For an opacity map: an image with no alpha of its own gets its brightness as alpha.
void brightness_to_missing_alpha(Image& image);

/// Whether red, green and blue are equal everywhere, but for a JPEG's noise.
[[nodiscard]] bool is_grey(const Image& image);

} // namespace kiln::pipeline
