#pragma once

#include <vector>

#include "image/image.hpp"

namespace kiln::pipeline {

enum class TexelKind {
    /// sRGB, averaged as light.
    Color,
    /// Directions, averaged and made unit length again.
    Normal,
    /// Averaged as they are.
    Data,
};

struct MipSettings {
    TexelKind kind = TexelKind::Color;
    /// Whether alpha is opacity, so that the colour of clear texels does not bleed into visible ones.
    bool weigh_by_alpha = false;
    /// Whether each mip's alpha is scaled so that as much of it passes a test at one half as of the image.
    bool keep_coverage = false;
};

/// The mips below `image`, down to one texel. Each texel is the mean of the area that it covers, at odd sizes too.
[[nodiscard]] std::vector<Image> make_mips(const Image& image, const MipSettings& settings);

} // namespace kiln::pipeline
