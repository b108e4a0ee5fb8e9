#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"

namespace kiln {

/// Which node of a model each joint of a set moves.
struct Binding {
    /// For each joint of the set a node of the model, or -1 where the model has none of that name.
    std::vector<std::int32_t> nodes;
    /// Pairs of a helper joint that the model lacks and the joint under it, whose node takes the helper's scale. The
    /// node's place is then exact, and its shape as near as a transform without shear comes.
    std::vector<std::pair<std::int32_t, std::int32_t>> folded_helpers;
};

/// Pairs joints with nodes by name, whatever their order. Fails, with names from both sides, if none match.
[[nodiscard]] Result<Binding> bind(const Model& model, const AnimationSet& set);

/// Copies a pose of the set into a pose of the model. Nodes that the set lacks keep what they had.
void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose);

} // namespace kiln
