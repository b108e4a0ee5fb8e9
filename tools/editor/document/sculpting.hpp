#pragma once

#include <functional>

#include "editor/document/raster.hpp"

namespace kiln::editing {

enum class BrushKind : std::uint8_t { Raise, Lower, Smooth, Flatten, Paint };

/// A terrain brush. It is strongest in its middle, and fades to nothing at its edge.
struct Brush {
    BrushKind kind = BrushKind::Raise;
    /// In metres.
    float radius = 6.0F;
    /// For raising and lowering, metres per second. For the others, the rate of an exponential decay, per second.
    float strength = 3.0F;
    /// The terrain's layer that it paints.
    std::size_t layer = 0;
};

/// Changes the values of one sample, by an amount that is the brush's strength there times the time.
using Dab = std::function<void(glm::uvec2 sample, std::span<std::uint16_t> values, float amount)>;

/// Returns the samples that a brush covers, after `dab`. The result is empty if there are none. `middle` is in samples,
/// and `spacing` is the metres between them.
[[nodiscard]] RasterPart dabbed(const Raster& raster, const Brush& brush, glm::vec2 middle, glm::vec2 spacing,
                                float seconds, const Dab& dab);

/// Returns the heights after the brush has been held at `centre` for `seconds`. The result is empty if that is off the
/// terrain. Flattening aims at the height of `centre`. Heights stay within the terrain's bounds.
[[nodiscard]] RasterPart sculpted(const Terrain& terrain, const Brush& brush, const glm::vec3& centre, float seconds);

} // namespace kiln::editing
