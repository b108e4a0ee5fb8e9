#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::tool {

/// One mip as one of `texture_channels`. A cube's faces are unfolded into a cross. `stops` brightens an HDR texture.
[[nodiscard]] pipeline::Image texture_picture(const Texture& texture, std::size_t mip, std::size_t channel,
                                              float stops = 0.0F);

/// The largest mip that has at most `side` texels along each side, or a smaller copy of the last one.
[[nodiscard]] pipeline::Image texture_thumbnail(const Texture& texture, std::uint32_t side);

/// "1024×1024 bc7, sRGB, 11 mips", and then its channels, its size in bytes and its PSNR.
[[nodiscard]] std::vector<std::string> texture_facts(const Texture& texture);

} // namespace kiln::tool
