#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "cook/lod/posed_mesh.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// The share of a LOD's triangles that the next may keep and still be worth having: a third of the way to its aim.
[[nodiscard]] inline float most_kept_share(const LodSettings& settings) {
    return (2.0F + settings.ratio) / 3.0F;
}

/// Adds a LOD to a chain, whose errors must not fall. It replaces those at the end that have clearly larger errors, but
/// never the first `kept`. Otherwise it takes over the last one's error if that is larger.
template <class AnyLod>
void append_lod(std::vector<AnyLod>& lods, AnyLod lod, std::size_t kept = 0) {
    constexpr float clearly = 1.2F;
    while (lods.size() > kept && lods.back().error > clearly * lod.error) {
        lods.pop_back();
    }
    lod.error = std::max(lod.error, lods.empty() ? 0.0F : lods.back().error);
    lods.push_back(std::move(lod));
}

/// The simplifiers' time grows with the square of the triangles at one point, so past this a mesh gets no LODs.
inline constexpr std::uint32_t largest_fan = 8192;

/// Returns ever coarser index lists over the mesh's vertices, or nothing if the mesh has too large a fan. They use up
/// to a quarter more vertices, which it adds to the mesh, along with some that nothing uses. Each error is a bound on
/// the distance between that LOD and the full mesh in each of `poses`, and is never less than the one before.
/// It holds also after positions are stored in 16 bits, which is done if that moves them by `max_move` at most.
[[nodiscard]] std::optional<std::vector<Lod>> build_coarser_lods(IndexedMesh& mesh, std::span<const MeshPose> poses,
                                                                 const MeshSettings& settings, double max_move);

} // namespace kiln::pipeline
