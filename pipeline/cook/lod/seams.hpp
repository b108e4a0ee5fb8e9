#pragma once

#include <span>

#include "cook/mesh/distinct.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// What may happen at the borders between UV islands. Those between materials always stay.
enum class Seams {
    /// The texture stays true, but a mesh of many islands soon gets no coarser.
    Kept,
    /// Triangles may come to span islands; `mend_seams` must follow.
    Crossed,
};

/// Numbers alike the vertices that have one position and slot and, where seams are kept, the same UVs. `places` numbers
/// the positions.
[[nodiscard]] Distinct number_twins(const IndexedMesh& mesh, const Distinct& places, Seams seams);

/// Puts each triangle of the LODs on one UV island, since one that spans two would show all of the atlas between them.
/// Where a corner's position is not on that island, the mesh gets a new vertex.
void mend_seams(IndexedMesh& mesh, const Distinct& places, std::span<Lod> lods);

} // namespace kiln::pipeline
