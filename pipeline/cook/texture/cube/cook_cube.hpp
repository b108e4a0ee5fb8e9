#pragma once

#include "cook/texture/texture_file.hpp"

namespace kiln::pipeline {

/// Returns the bytes of a cube's `.ktex`, with colours and no alpha. The images are six squares of one size, or one
/// equirectangular panorama.
[[nodiscard]] Bytes cook_cube(std::vector<Image> images, const TextureSettings& settings, const Limits& limits,
                              const TextureWarning& warn = {});

} // namespace kiln::pipeline
