#pragma once

// The cube maps that light a model by itself.

#include "kiln-gl/preview/open_assets.hpp"

namespace kiln::tool {

/// A white room with soft boxes, which gives metal something to mirror.
[[nodiscard]] Handle<Texture> studio_sky(OpenAssets& assets);

/// A cooked cube, a pack or folder that has one, or an equirectangular image.
[[nodiscard]] Handle<Texture> open_sky(OpenAssets& assets, const std::string& argument);

} // namespace kiln::tool
