#pragma once

#include "kiln/terrain.hpp"

namespace kiln::editing {

enum class BrushKind : std::uint8_t { Raise, Lower, Smooth, Flatten };

/// It is strongest in its middle, and fades to nothing at its edge.
struct Brush {
    BrushKind kind = BrushKind::Raise;
    /// In metres.
    float radius = 6.0F;
    /// Metres a second that it raises or lowers. The others then leave a share of 1/e after one over this many seconds.
    float strength = 3.0F;
};

/// A part of a heightmap.
struct Heights {
    Region region{.height = 0};
    std::vector<std::uint16_t> values;
};

[[nodiscard]] Heights heights_in(const Terrain& terrain, const Region& region);

/// What the terrain is to be after the brush was held there for so long; nothing if it is off the terrain. It flattens
/// to the height of `centre`. Heights stay within the terrain's bounds.
[[nodiscard]] Heights brushed(const Terrain& terrain, const Brush& brush, const glm::vec3& centre, float seconds);

} // namespace kiln::editing
