#pragma once

#include "kiln/mesh.hpp"
#include "pack/segments.hpp"

namespace kiln::pipeline {

/// Returns a mesh with its vertices predicted, its indices in meshoptimizer's codec, and its BVH without boxes. It
/// returns nothing if an index is out of range.
[[nodiscard]] std::optional<Segments> mesh_segments(const Mesh& mesh);

} // namespace kiln::pipeline
