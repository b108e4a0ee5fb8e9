#pragma once

#include <vector>

#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Meshes that an artist made as the LODs of one thing.
struct LodGroup {
    /// For each LOD, finest first, the nodes whose meshes it draws. There are two at least, and none is empty.
    std::vector<std::vector<std::uint32_t>> lods;
};

/// Finds the children of LOD groups, and nodes named `X_LOD0`, `X_LOD1` and so on, each with the meshes under it.
[[nodiscard]] std::vector<LodGroup> find_artist_lods(const SourceScene& scene);

} // namespace kiln::pipeline
