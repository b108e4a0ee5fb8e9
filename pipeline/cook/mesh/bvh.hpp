#pragma once

#include <span>
#include <vector>

#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// The tree of boxes that rays and collision search. It leaves the triangles in their order, which is that for the
/// vertex cache and so keeps neighbours together. Empty where there are too few to gain from one, or too many to
/// number.
[[nodiscard]] std::vector<TreeNode> build_bvh(std::span<const glm::vec3> positions,
                                              std::span<const std::uint32_t> indices, const Box& bounds);

} // namespace kiln::pipeline
