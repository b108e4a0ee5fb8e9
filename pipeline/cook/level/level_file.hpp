#pragma once

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "kiln/terrain.hpp"
#include "level/source_level.hpp"

namespace kiln::pipeline {

/// The bytes of a `.klevel`. The level is linked, `name` is its own in the tree, and `terrain` is its terrain as it is
/// placed, or null. With `has_shadows` it refers to a baked map beside it.
[[nodiscard]] Bytes write_level(const SourceLevel& level, const std::string& name, const Terrain* terrain,
                                bool has_shadows, const Limits& limits);

} // namespace kiln::pipeline
