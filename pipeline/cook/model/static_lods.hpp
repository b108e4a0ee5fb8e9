#pragma once

#include "cook/model/lod_chains.hpp"

namespace kiln::pipeline {

/// Returns whether a model's LODs can be measured as a whole, and would gain by it: nothing in it moves, it is not too
/// large, and it has several parts or a stretched one.
[[nodiscard]] bool is_measured_whole(const PlacedMeshes& model, const std::vector<LodChain>& chains);

/// Chooses the LODs of such a model, and measures them as they are drawn, where one part can cover for another. The
/// chains of the smallest parts get a last step that draws nothing.
[[nodiscard]] std::vector<LodChoice> choose_static_lods(const PlacedMeshes& model, std::vector<LodChain>& chains,
                                                        const LodSettings& settings);

} // namespace kiln::pipeline
