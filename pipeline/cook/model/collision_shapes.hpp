#pragma once

#include "cook/collision/shape_fitting.hpp"
#include "cook/model/lod_chains.hpp"

namespace kiln::pipeline {

/// Returns the shapes that the settings or the nodes' names ask for, or nothing if the model collides as it is drawn.
/// `lod` is the one that the settings name, and `origin` is where the model's zero was in the scene.
[[nodiscard]] std::optional<std::vector<CookedShape>> make_collision_shapes(const PlacedMeshes& model,
                                                                            const std::vector<LodChain>& chains,
                                                                            const LodChoice& lod,
                                                                            const glm::dvec3& origin,
                                                                            const Settings& settings);

} // namespace kiln::pipeline
