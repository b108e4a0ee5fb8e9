#pragma once

#include <span>
#include <vector>

#include "cook/mesh/indexed_mesh.hpp"
#include "cook/mesh/triangulate.hpp"

namespace kiln::pipeline {

struct MorphRows {
    MorphTable table;
    /// The row of each corner of the triangles. Empty if the mesh has no blend shapes.
    std::vector<std::uint32_t> corners;
};

/// Sorts a mesh's deltas by corner, and turns the normals with the faces where the file does not say how they change.
/// Every corner must have a normal. The targets are numbered shape after shape.
[[nodiscard]] MorphRows gather_morph_rows(const SourceMesh& mesh, const Triangles& triangles);

/// Returns how much of each target shows when the shapes have these weights.
[[nodiscard]] std::vector<float> target_shares(std::span<const SourceBlendShape> shapes,
                                               std::span<const float> weights);
/// Returns the same for their saved weights.
[[nodiscard]] std::vector<float> saved_shares(std::span<const SourceBlendShape> shapes);

/// Adds so much of each target to the vertices themselves. The deltas stay.
void bake_targets(IndexedMesh& mesh, std::span<const float> shares);

} // namespace kiln::pipeline
