#pragma once

#include <vector>

#include "cook/model/artist_lods.hpp"
#include "cook/model/model_poses.hpp"
#include "cook/model/placed_meshes.hpp"

namespace kiln::pipeline {

/// What is drawn for one thing at one of its LODs.
struct ChainStep {
    std::vector<Placed> meshes;
    std::uint32_t mesh_lod = 0;
    std::uint64_t triangles = 0;
    /// In metres, and never less than the step's before.
    float error = 0.0F;
};

/// The LODs of one node, or of one group of the artist's. The triangles strictly fall.
struct LodChain {
    std::vector<ChainStep> steps;
    bool by_artist = false;
};

/// One LOD of a model.
struct LodChoice {
    /// For each chain.
    std::vector<std::size_t> steps;
    std::uint64_t triangles = 0;
    float error = 0.0F;
};

/// A chain for each group, with its errors measured, and for each other node that has a mesh with triangles.
[[nodiscard]] std::vector<LodChain> make_chains(const PlacedMeshes& model, const ModelPoses& poses,
                                                const std::vector<LodGroup>& groups, Diagnostics& diagnostics);

/// The model's LODs. Each gives every generated chain its coarsest step within one error, chosen so that the total
/// falls by about the ratio. Step N of an artist's chain is drawn at LOD N.
[[nodiscard]] std::vector<LodChoice> choose_model_lods(const std::vector<LodChain>& chains,
                                                       const LodSettings& settings);

} // namespace kiln::pipeline
