#pragma once

#include <vector>

#include "cook/mesh/indexed_mesh.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// The lists that a `kiln::Meshlets` views.
struct MeshletLists {
    std::vector<Meshlet> meshlets;
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint8_t> triangles;

    [[nodiscard]] Meshlets view() const { return {meshlets, vertices, triangles}; }
};

/// Splits a LOD, whose triangles are sorted by slot, into meshlets of one slot each.
[[nodiscard]] MeshletLists build_meshlets(const IndexedMesh& mesh, const Lod& lod);

} // namespace kiln::pipeline
