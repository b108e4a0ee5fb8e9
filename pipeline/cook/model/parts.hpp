#pragma once

#include <map>
#include <string>
#include <vector>

#include "cook/model/lod_chains.hpp"
#include "cook/model/model_file.hpp"

namespace kiln::pipeline {

/// From a source material, or `no_index` for the plain one, to the model's.
using MaterialNumbers = std::map<std::uint32_t, std::uint32_t>;

struct MeshFile {
    std::uint32_t mesh = 0;
    std::string name;
};

/// Fills the tables' LODs and what their parts refer to, and returns the meshes that are needed, by their numbers in
/// the scene and with their files' names, `base.N.kmesh`. Equal meshes and equal skins are kept once.
[[nodiscard]] std::vector<MeshFile> add_parts(const PlacedMeshes& model, const std::vector<LodChain>& chains,
                                              const std::vector<LodChoice>& lods, const MaterialNumbers& materials,
                                              const std::string& base, ModelTables& tables);

} // namespace kiln::pipeline
