#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"

namespace kiln {

/// How much of an animation set's pose is applied to a model.
enum class Retarget {
    /// The whole pose. Use it for the skeleton that the clips were made on.
    Off,
    /// Only rotations, plus the translation of the joints from the root down to the hips, scaled by the ratio of leg
    /// lengths. Use it for a skeleton that has the same joints in other proportions.
    Rotations,
};

/// Maps each joint of an animation set to a node of a model. Only `nodes` is stable API; the other members may change
/// between versions.
struct Binding {
    /// For each joint of the set, the index of the model's node, or -1 if the model has no node of that name.
    std::vector<std::int32_t> nodes;
    /// Pairs of a helper joint that the model lacks and its child joint, whose node takes over the helper's scale. The
    /// node's position is then exact, and its shape is as close as a transform without shear allows.
    std::vector<std::pair<std::int32_t, std::int32_t>> folded_helpers;
    /// The mode that the binding was made for.
    Retarget retarget = Retarget::Off;
    /// With `Retarget::Rotations`: the joints whose translation is applied too.
    std::vector<std::int32_t> roots;
    /// The factors by which that translation is scaled: in the joints' own space, and in model space for root motion.
    float root_scale = 1.0F;
    float travel_scale = 1.0F;
};

/// Matches the set's joints to the model's nodes by name, in any order. Joints that are left over are then matched by
/// `bare_name`. Fails if no joint matches, with sample names from both sides in the error.
[[nodiscard]] Result<Binding> bind(const Model& model, const AnimationSet& set, Retarget retarget = Retarget::Off);

/// Copies a pose of the set into a pose of the model. Nodes that the set does not animate are left unchanged.
void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose);

/// Returns a joint's name without the prefix that an exporter added: everything up to a `:` or `|`, or Mixamo's prefix
/// where it has no separator.
[[nodiscard]] std::string_view bare_name(std::string_view name);

} // namespace kiln
