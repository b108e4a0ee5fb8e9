#pragma once

#include "image/image.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// Some rows of an image's blocks.
struct BlockStrip {
    const Image& image;
    TextureFormat format = TextureFormat::Bc7;
    /// For BC5, which of its two.
    std::size_t channel = 0;
    std::size_t first_row = 0;
    std::size_t end_row = 0;
};

/// What one bit is worth, in squared error.
struct BitPrice {
    float lambda = 0.0F;
    /// Scales the lower price in smooth blocks, where errors show as bands.
    float strength = 1.0F;
};

/// Replaces each block of the strip with the one for which its squared error, plus the price of its estimated bits in
/// a compressed pack, is least. `blocks` are those of the whole image. An alpha of exactly 0 or 255 stays so.
void rewrite_blocks(const BlockStrip& strip, BitPrice price, std::span<std::byte> blocks);

} // namespace kiln::pipeline
