#pragma once

#include "base/bytes.hpp"
#include "cook/texture/linear_image.hpp"
#include "format/bc6h.hpp"
#include "format/block_bits.hpp"
#include "kiln/texture.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

using format::BitWriter;

inline constexpr float largest_half_value = 65504.0F;

/// Returns the texels of the block with that corner. One that reaches past the image repeats its edge.
[[nodiscard]] format::TexelBlock block_at(const Image& image, std::size_t left, std::size_t top);

/// Texels whose alpha is under one half become clear.
void encode_bc1(const format::TexelBlock& texels, Effort effort, BitWriter& bits);
void encode_bc4(const format::TexelBlock& texels, std::size_t channel, Effort effort, BitWriter& bits);
/// An opaque block stays exactly opaque, and a block of one colour is exact.
void encode_bc7(const format::TexelBlock& texels, Effort effort, BitWriter& bits);

void encode_bc6h(const format::HalfBlock& texels, Effort effort, BitWriter& bits);

/// Returns one mip's bytes in a format that is neither HDR nor ASTC. It works on all threads.
[[nodiscard]] Bytes encode_image(const Image& image, TextureFormat format, Effort effort);

/// The same in an HDR format, which cuts off the values that it cannot hold.
[[nodiscard]] Bytes encode_image(const LinearImage& image, TextureFormat format, Effort effort);

} // namespace kiln::pipeline
