#pragma once

#include "cook/lod/triangle_bvh.hpp"

namespace kiln::pipeline {

/// Returns a bound on the Hausdorff distance of two surfaces: no point of either, inside a face or on an edge, is
/// farther than this from the other. It is `at_least`, or within a few percent of the true distance. Where triangles
/// are heaped so that this would take too long, the bound is looser. It uses all threads, whose number changes nothing.
[[nodiscard]] float hausdorff_bound(const TriangleBvh& one, const TriangleBvh& other, float at_least = 0.0F);

} // namespace kiln::pipeline
