#pragma once

// A pose is one transform for each node, relative to the node's parent. These functions do not allocate. All spans of a
// call must have the same length; one that is shorter than the first is reported to the handler in assertions.hpp.

#include <cstdint>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

class Model;

/// Writes the matrix of each node, from its own space to model space. A parent must come before its children.
void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices);

/// Returns the matrix of one node, from its own space to model space. Its cost is in step with the node's depth.
[[nodiscard]] glm::mat4 node_matrix(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                                    std::size_t node);

/// Moves and turns a node so that it is at `position` in model space, and has `rotation` there. Its scale stays. To
/// copy a ragdoll's bodies into a pose, call it for parents before their children.
void place_node(std::span<const std::int32_t> parents, std::span<Transform> pose, std::size_t node,
                const glm::vec3& position, const glm::quat& rotation);

/// Blends `pose` towards `target` by `weight`, from 0 to 1. If `mask` is not empty, each node's entry multiplies the
/// weight.
void blend_pose(std::span<Transform> pose, std::span<const Transform> target, float weight,
                std::span<const float> mask = {});

/// Additive blending: applies to `pose` the change that leads from the pose `from` to the pose `to`.
void add_pose(std::span<Transform> pose, std::span<const Transform> from, std::span<const Transform> to);

/// Returns a box in model space that contains every vertex of every LOD in a pose. It takes `Model::joint_bounds` and
/// the pose's `model_matrices`, and skins no vertex. `margin` is the result of `shape_margin`.
[[nodiscard]] Box pose_bounds(std::span<const Box> joint_bounds, std::span<const glm::mat4> matrices,
                              float margin = 0.0F);

/// Returns how far `Model::joint_bounds` must grow for these weights of the model's blend shapes. It is 0 unless a
/// weight is outside its shape's range.
[[nodiscard]] float shape_margin(const Model& model, std::span<const float> shape_weights);

} // namespace kiln
