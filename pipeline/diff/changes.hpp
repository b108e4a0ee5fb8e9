#pragma once

// What changed in one asset, in an artist's terms.

#include "diff/comparison.hpp"

namespace kiln::pipeline {

struct AssetMesh {
    std::string name;
    /// Empty if it is missing.
    Blob file;
};

struct CookedAsset {
    Blob file;
    /// For a sound model, in its order.
    std::vector<AssetMesh> meshes;
};

[[nodiscard]] CookedAsset open_asset(const CookedTree& tree, const std::string& name);

/// "model, 120 triangles".
[[nodiscard]] std::string outline_of(const CookedAsset& asset);

/// At least one, for two assets whose bytes differ.
[[nodiscard]] std::vector<AssetChange> changes_between(const CookedAsset& before, const CookedAsset& after);

} // namespace kiln::pipeline
