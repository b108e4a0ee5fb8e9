#pragma once

#include <span>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline::collada {

/// Joins a polygon and its holes into one outline, with a bridge out to each hole and back. `loops` has indices into
/// `points`, the outer loop first.
[[nodiscard]] std::vector<std::size_t> bridge_holes(std::span<const glm::dvec3> points,
                                                    std::vector<std::vector<std::size_t>> loops);

} // namespace kiln::pipeline::collada
