#pragma once

#include "binding/humanoid.hpp"

namespace kiln::detail {

/// Which joint of a set moves which node of a model.
struct Pairing {
    /// For each joint its node, and for each node its joint; or `no_joint`.
    std::vector<std::int32_t> nodes;
    std::vector<std::int32_t> joints;
    /// The model's parts, if it is a humanoid whose limbs and hips are all paired.
    std::optional<Humanoid> body;
    /// Whether the limbs have the same names in both.
    bool is_by_name = true;
    /// Whether the set moves at least half of the model's skinned joints, or all its limbs.
    bool is_whole = true;
    /// The paired node that carries the body.
    std::int32_t hips = no_joint;
    /// For each node, the nearest paired node above it, or `no_joint`.
    std::vector<std::int32_t> paired_above;
};

/// With `by_names_only`, it does not recognise humanoids. Fails as `bind` does.
[[nodiscard]] Result<Pairing> pair_joints(const Rig& model, const Rig& set, std::span<const JointPair> joint_map,
                                          bool by_names_only);

} // namespace kiln::detail
