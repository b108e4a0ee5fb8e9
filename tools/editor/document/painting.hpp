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

/// Returns a splat map that had `count` layers, for the layers of these indices in their order, and any new ones after
/// them. They share what the others had.
[[nodiscard]] RasterPart with_layers(const Raster& splat, std::size_t count, std::span<const std::size_t> kept);

} // namespace kiln::editing
