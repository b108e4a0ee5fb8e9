#pragma once

#include <span>
#include <vector>

#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// Builds the bounding volume hierarchy (BVH) that rays and collision search. It does not reorder the triangles: they
/// are in vertex cache order, which already keeps neighbours together. The result is empty if there are too few
/// triangles to gain from a BVH, or too many for its links.
[[nodiscard]] std::vector<TreeNode> build_bvh(std::span<const glm::vec3> positions,
                                              std::span<const std::uint32_t> indices, const Box& bounds);

} // namespace kiln::pipeline
