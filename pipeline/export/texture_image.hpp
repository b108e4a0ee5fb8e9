#pragma once

#include "image/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// Returns whether a texture is a normal map, by its layout or by its file's name.
[[nodiscard]] bool is_normal_map(const Texture& texture);

/// Returns whether a texture has colours and not data, by its file's name.
[[nodiscard]] bool holds_color(const Texture& texture);

/// Sets a normal's z from its x and y.
void restore_normal_z(Texel& texel);

/// Returns one mip as a viewer shows it. One channel is grey, a normal map has its z, and HDR colours are sRGB and cut
/// off at white.
[[nodiscard]] Image decode_texture(const Texture& texture, std::size_t mip = 0, std::size_t face = 0);

} // namespace kiln::pipeline
