#pragma once

#include "kiln/texture.hpp"
#include "pack/segments.hpp"

namespace kiln::pipeline {

/// Returns a texture with its blocks taken apart, or nothing if its format has no such coding.
[[nodiscard]] std::optional<Segments> texture_segments(const Texture& texture);

} // namespace kiln::pipeline
