#pragma once

#include "import/images/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::tool {

/// One mip, decoded. One channel is shown as grey.
[[nodiscard]] pipeline::Image to_image(const Texture& texture, std::size_t mip = 0, std::size_t face = 0);

} // namespace kiln::tool
