#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

/// Sets `corners` to three numbers of points for each triangle of their convex hull, counter-clockwise from outside, or
/// to none if qhull fails. With a `most_vertices` other than 0, it stops at that many, and takes the farthest first. It
/// is in the module of codecs; see os/codec_module.hpp.
extern "C" void kiln_convex_hull(std::span<const glm::dvec3> points, std::uint32_t most_vertices,
                                 std::vector<std::uint32_t>& corners);

} // namespace kiln::pipeline
