#pragma once

#include <vector>

#include "base/limits.hpp"
#include "cook/mesh/quantize.hpp"

namespace kiln::pipeline {

/// The bytes of a `.kmesh`. The LODs must have been through `order_coarse_first`.
[[nodiscard]] Bytes write_mesh(const IndexedMesh& mesh, const std::vector<Lod>& lods,
                               const std::vector<Stream>& streams, VertexLayout layout, const Limits& limits);

} // namespace kiln::pipeline
