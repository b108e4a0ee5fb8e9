#pragma once

// meshoptimizer's codecs, in the versions that all its releases since 0.18 read. Sizes are in bytes: 2 or 4 an index.

#include "base/bytes.hpp"

namespace kiln::pipeline {

/// The stride is a multiple of four.
[[nodiscard]] Bytes encode_vertices(ByteSpan vertices, std::size_t stride);

/// Compresses a triangle list. Decoding gives the same triangles, but each may start at another corner.
[[nodiscard]] Bytes encode_triangles(ByteSpan indices, std::size_t index_size);
[[nodiscard]] Bytes decode_triangles(ByteSpan coded, std::size_t index_count, std::size_t index_size);

/// Exact, and larger.
[[nodiscard]] Bytes encode_indices(ByteSpan indices, std::size_t index_size);

} // namespace kiln::pipeline
