#pragma once

#include <span>

#include "cook/model/artist_lods.hpp"

namespace kiln::pipeline {

/// Shows the hidden meshes that a game is plainly meant to draw: a skin under a hidden joint, the other LODs of a group
/// that has a visible one, and all meshes of a file that has no visible one, which gets a warning.
void resolve_visibility(SourceScene& scene, std::span<const LodGroup> groups, Diagnostics& diagnostics);

} // namespace kiln::pipeline
