#pragma once

#include "kiln/terrain.hpp"

namespace kiln::editing {

enum class BrushKind : std::uint8_t { Raise, Lower, Smooth, Flatten };

/// A terrain brush. It is strongest in its middle, and fades to nothing at its edge.
struct Brush {
    BrushKind kind = BrushKind::Raise;
    /// In metres.
    float radius = 6.0F;
    /// For raising and lowering, metres per second. For smoothing and flattening, the rate of an exponential decay, per
    /// second.
    float strength = 3.0F;
};

/// A part of a heightmap.
struct Heights {
    Region region{.height = 0};
    std::vector<std::uint16_t> values;
};

[[nodiscard]] Heights heights_in(const Terrain& terrain, const Region& region);

/// Returns the heights after the brush has been held at `centre` for `seconds`. The result is empty if that is off the
/// terrain. Flattening aims at the height of `centre`. Heights stay within the terrain's bounds.
[[nodiscard]] Heights brushed(const Terrain& terrain, const Brush& brush, const glm::vec3& centre, float seconds);

} // namespace kiln::editing
