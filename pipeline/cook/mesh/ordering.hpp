#pragma once

#include <vector>

#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// Sorts each LOD's triangles by slot and then for the GPU's vertex cache, and numbers the vertices in the order in
/// which the LODs need them, coarsest first, so that each LOD uses only a prefix.
void order_coarse_first(IndexedMesh& mesh, std::vector<Lod>& lods);

} // namespace kiln::pipeline
