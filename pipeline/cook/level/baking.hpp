#pragma once

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "cook/level/casters.hpp"
#include "cook/level/source_level.hpp"
#include "kiln/terrain.hpp"

namespace kiln::pipeline {

/// The bytes of the `.ktex` with a linked level's shadows on its terrain, as `Ground::shadow_texture` describes it. It
/// uses all threads, and their number changes no byte.
[[nodiscard]] Bytes bake_shadows(const SourceLevel& level, const Terrain& terrain, const OpenCooked& open,
                                 const Limits& limits);

} // namespace kiln::pipeline
