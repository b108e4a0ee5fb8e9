#pragma once

#include "editor/document/sculpting.hpp"
#include "level/source_level.hpp"

namespace kiln::editing {

/// Returns a splat map that shows the layers where their slopes and heights put them.
[[nodiscard]] Raster splat_from_rules(const Terrain& terrain, std::span<const pipeline::SourceLayer> layers);

/// Returns the texels of a splat map after the brush has been held at `centre` for `seconds`. The brush's layer gains
/// what the others lose. The result is empty if `centre` is off the terrain.
[[nodiscard]] RasterPart painted(const Raster& splat, const pipeline::SourceTerrain& terrain, const Brush& brush,
                                 const glm::vec3& centre, float seconds);

} // namespace kiln::editing
