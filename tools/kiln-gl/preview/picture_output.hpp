#pragma once

#include "cli/picture_options.hpp"
#include "image/image.hpp"
#include "kiln-gl/preview/open_assets.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

[[nodiscard]] pipeline::Image to_image(const Picture& picture);

/// Adds the counters that `render --json` prints to `sums`.
void add_counts(const FrameStats& frame, FrameStats& sums);

/// Writes the result of `kiln render`: the PNG, and the counters if they were asked for.
void write_picture(const PictureOptions& options, const OpenAssets& assets, const pipeline::Image& image,
                   const FrameStats& stats);

} // namespace kiln::tool
