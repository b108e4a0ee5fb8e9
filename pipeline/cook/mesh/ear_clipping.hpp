#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

/// Splits a counter-clockwise polygon into triangles, as indices of its points. The polygon may be concave, and may
/// touch itself where a bridge leads to a hole. One that crosses itself still gives two triangles fewer than points.
[[nodiscard]] std::vector<std::array<std::uint32_t, 3>> clip_ears(std::span<const glm::dvec2> polygon);

} // namespace kiln::pipeline
