#pragma once

#include <vector>

#include "cook/texture/linear_image.hpp"

namespace kiln::pipeline {

struct MipSettings {
    TexelKind kind = TexelKind::Color;
    /// Whether alpha is opacity, so that the colour of clear texels does not bleed into visible ones.
    bool weigh_by_alpha = false;
    /// Whether each mip's alpha is scaled so that as much of it passes a test at one half as of the image.
    bool keep_coverage = false;
};

/// The mips below `image`, down to one texel. Each texel is the mean of the area that it covers, at odd sizes too.
[[nodiscard]] std::vector<Image> make_mips(const Image& image, const MipSettings& settings);

/// Returns the next mip of an image.
[[nodiscard]] LinearImage halved(const LinearImage& image, bool weigh_by_alpha = false);

} // namespace kiln::pipeline
