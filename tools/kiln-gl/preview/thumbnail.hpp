#pragma once

#include "image/image.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

/// Draws each model by itself into a square picture, all with one camera that shows each of them whole. A model comes
/// with the cache that it is from.
[[nodiscard]] std::vector<pipeline::Image> model_thumbnails(
    Renderer& renderer, std::span<const std::pair<ResourceCache*, Handle<Model>>> models, std::uint32_t side,
    const Environment& light);

} // namespace kiln::tool
