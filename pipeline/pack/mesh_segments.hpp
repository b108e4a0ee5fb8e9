#pragma once

#include "kiln/mesh.hpp"
#include "pack/segments.hpp"

namespace kiln::pipeline {

/// Returns a mesh with its vertices and indices in meshoptimizer's codecs.
[[nodiscard]] Segments mesh_segments(const Mesh& mesh);

} // namespace kiln::pipeline
