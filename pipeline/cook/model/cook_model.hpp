#pragma once

#include "cook/model/model_job.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Cooks an imported scene into its model, meshes, embedded textures and animation set, in memory.
[[nodiscard]] CookedModel cook_model(SourceScene scene, const ModelJob& job);

} // namespace kiln::pipeline
