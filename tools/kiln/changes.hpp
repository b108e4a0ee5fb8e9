#pragma once

// What changed in one asset, in an artist's terms.

#include "comparison.hpp"

namespace kiln::tool {

struct AssetMesh {
    std::string name;
    /// Empty if it is missing.
    Blob file;
};

struct Asset {
    Blob file;
    /// For a sound model, in its order.
    std::vector<AssetMesh> meshes;
};

[[nodiscard]] Asset open_asset(const CookedTree& tree, const std::string& name);

/// "model, 120 triangles".
[[nodiscard]] std::string outline_of(const Asset& asset);

/// At least one, for two assets whose bytes differ.
[[nodiscard]] std::vector<Change> changes_between(const Asset& before, const Asset& after);

} // namespace kiln::tool
