#pragma once

#include <stop_token>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "cook/shadows/casters.hpp"
#include "kiln/terrain.hpp"
#include "level/source_level.hpp"

namespace kiln::pipeline {

/// The bytes of the `.ktex` with a linked level's shadows on its terrain, as `Ground::shadow_texture` describes it. It
/// uses all threads, and their number changes no byte. Once it is told to stop, it soon returns a map that is of no
/// use.
[[nodiscard]] Bytes bake_shadows(const SourceLevel& level, const Terrain& terrain, const OpenCooked& open,
                                 const Limits& limits, const std::stop_token& stop = {});

} // namespace kiln::pipeline
