#pragma once

#include <optional>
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
/// Returns ever coarser index lists over the mesh's vertices, to which it may add some; or nothing if it has too large
/// a fan. Each error is the measured distance of the mesh's vertices from that LOD's surface, and never less than the
/// one before.
[[nodiscard]] std::optional<std::vector<Lod>> build_coarser_lods(IndexedMesh& mesh, const LodSettings& settings);

} // namespace kiln::pipeline
