#pragma once

#include "image/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// One mip, decoded. One channel is shown as grey.
[[nodiscard]] Image decode_texture(const Texture& texture, std::size_t mip = 0, std::size_t face = 0);

} // namespace kiln::pipeline
