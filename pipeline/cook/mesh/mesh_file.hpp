#pragma once

#include <vector>

#include "base/limits.hpp"
#include "cook/mesh/quantize.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// The bytes of a `.kmesh`. The LODs must have been through `order_coarse_first`. It leaves the mesh's positions as
/// they are stored, `max_move` away at most, since bounds must hold what the game gets.
[[nodiscard]] Bytes write_mesh(IndexedMesh& mesh, const std::vector<Lod>& lods, const MeshSettings& settings,
                               double max_move, const Limits& limits);

/// Returns the vertices that a LOD's triangles use, in order. The LOD's prefix also has vertices that only coarser LODs
/// use.
[[nodiscard]] std::vector<std::uint32_t> used_vertices(const Mesh& mesh, std::size_t lod);

} // namespace kiln::pipeline
