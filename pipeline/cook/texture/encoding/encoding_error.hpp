#pragma once

// Decodes a mip again, to measure what its encoding lost. Errors are in squared steps of 1/255.

#include "cook/texture/linear_image.hpp"
#include "image/astc.hpp"

namespace kiln::pipeline {

/// Decodes a mip of any format but an HDR one, on all threads. A normal's y is in green, wherever it is stored.
[[nodiscard]] Image decode_image(const Mip& mip, const TexelEncoding& encoding);

/// Returns how many of the channels count: those that the format has, but for the alpha of an opaque image.
[[nodiscard]] std::size_t measured_channels(const Image& source, const TexelEncoding& encoding);

/// The colour of a texel that BC1 makes clear does not count.
[[nodiscard]] double mean_squared_error(const Image& source, const TexelEncoding& encoding, ByteSpan encoded);

/// Compares red, green and blue as sqrt(v / (1 + v)), which is about how a display shows them.
[[nodiscard]] double mean_squared_error(const LinearImage& source, TextureFormat format, ByteSpan encoded);

} // namespace kiln::pipeline
