#pragma once

#include <vector>

#include "cook/mesh/indexed_mesh.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// The share of a LOD's triangles that the next may keep and still be worth having: a third of the way to its aim.
[[nodiscard]] inline float most_kept_share(const LodSettings& settings) {
    return (2.0F + settings.ratio) / 3.0F;
}

/// The simplifier's time grows with the square of the triangles at one point, so past this a mesh gets no LODs.
inline constexpr std::uint32_t largest_fan = 8192;
[[nodiscard]] bool has_huge_fan(const IndexedMesh& mesh);

/// Returns ever coarser index lists over the mesh's vertices, to which it may add some, the original first. Each error
/// is the measured distance of the original's vertices from that LOD's surface, and never less than the one before.
[[nodiscard]] std::vector<Lod> build_lods(IndexedMesh& mesh, const LodSettings& settings);

} // namespace kiln::pipeline
