#pragma once

#include <vector>

#include "base/limits.hpp"
#include "cook/mesh/quantize.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// The bytes of a `.kmesh`. The LODs must have been through `order_coarse_first`.
[[nodiscard]] Bytes write_mesh(const IndexedMesh& mesh, const std::vector<Lod>& lods,
                               const std::vector<Stream>& streams, VertexLayout layout, const Limits& limits);

/// Those that a LOD's triangles use, in order. Its prefix also has those that only coarser LODs use.
[[nodiscard]] std::vector<std::uint32_t> used_vertices(const Mesh& mesh, std::size_t lod);

} // namespace kiln::pipeline
