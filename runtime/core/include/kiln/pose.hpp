#pragma once

// A pose is a transform for each node, in its parent. None of these allocates, and their spans are of one length.
// A span that is shorter than the first is reported to the handler in assertions.hpp.

#include <cstdint>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

/// Writes each node's matrix from its own space to the model's.
void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices);

/// Moves `pose` towards `target` by `weight`, from 0 to 1, times each node's entry in `mask` if there is one.
void blend_pose(std::span<Transform> pose, std::span<const Transform> target, float weight,
                std::span<const float> mask = {});

/// Adds to `pose` what takes `from` to `to`.
void add_pose(std::span<Transform> pose, std::span<const Transform> from, std::span<const Transform> to);

/// A box in model space that holds every vertex of every LOD in a pose, from `Model::joint_bounds` and that pose's
/// matrices. It skins nothing.
[[nodiscard]] Box pose_bounds(std::span<const Box> joint_bounds, std::span<const glm::mat4> matrices);

} // namespace kiln
