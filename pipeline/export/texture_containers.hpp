#pragma once

// A texture's mips from `first_mip` on, unchanged, in the containers that other loaders read.

#include "base/bytes.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

[[nodiscard]] Bytes write_ktx2(const Texture& texture, std::size_t first_mip);

/// It has the DX10 header. It fails for ASTC, which DXGI has no formats for.
[[nodiscard]] Bytes write_dds(const Texture& texture, std::size_t first_mip);

} // namespace kiln::pipeline
