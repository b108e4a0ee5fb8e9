#pragma once

// Rate-distortion optimisation (RDO): changes encoded blocks to ones that are a little worse and compress far better.

#include "image/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// Returns whether the format is BC1, BC4, BC5 or BC7.
[[nodiscard]] bool has_rdo(TextureFormat format);

/// Changes each of `encoded`, which has the blocks of each image. The first `top_count` images are the largest mip.
/// With a `strength` of 1, its mean squared error grows by at most 1.45 times itself, or by 1.45 if that is more.
void reduce_rate(std::span<const Image* const> images, std::size_t top_count, TextureFormat format, float strength,
                 std::span<Bytes> encoded);

} // namespace kiln::pipeline
