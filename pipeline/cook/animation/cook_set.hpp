#pragma once

#include <span>

#include "settings/settings.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// The bytes of the `.kanim` for a prepared scene that has clips. `radii` says for each node how far the vertices
/// that it moves reach in its own space, and `model_size` is the model's longest side; both are zero with no mesh.
[[nodiscard]] Bytes cook_set(const SourceScene& scene, std::span<const float> radii, float model_size,
                             const AnimationSettings& settings, const Limits& limits, Diagnostics& diagnostics);

} // namespace kiln::pipeline
