#pragma once

#include "cli/picture_options.hpp"
#include "image/image.hpp"
#include "kiln-gl/preview/open_assets.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

[[nodiscard]] pipeline::Image to_image(const Picture& picture);

[[nodiscard]] DynamicTexture to_texture(const pipeline::Image& image);
/// `part` must fit in `whole` with its top left at `corner`.
void paste(const pipeline::Image& part, glm::uvec2 corner, pipeline::Image& whole);

/// Adds the counters that `render --json` prints to `sums`.
void add_counts(const FrameStats& frame, FrameStats& sums);

/// Writes the result of `kiln render`: the PNG, and the counters if they were asked for.
void write_picture(const PictureOptions& options, const OpenAssets& assets, const pipeline::Image& image,
                   const FrameStats& stats);

} // namespace kiln::tool
