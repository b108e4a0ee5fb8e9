#pragma once

#include <map>
#include <string>
#include <vector>

#include "cook/model/lod_chains.hpp"
#include "cook/model/model_file.hpp"

namespace kiln::pipeline {

/// From a source material, or `no_index` for the plain one, to the model's.
using MaterialNumbers = std::map<std::uint32_t, std::uint32_t>;

/// Fills the tables' LODs and what their parts refer to, and adds the mesh files, named `base.N.kmesh`, to `files`.
/// Equal meshes and equal skins are kept once.
void add_parts(const PlacedMeshes& model, const std::vector<LodChain>& chains, const std::vector<LodChoice>& lods,
               const MaterialNumbers& materials, const std::string& base, ModelTables& tables,
               std::vector<OutputFile>& files);

} // namespace kiln::pipeline
