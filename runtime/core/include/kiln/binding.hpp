#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"

namespace kiln {

/// What a model takes from a set's poses.
enum class Retarget {
    /// All: for the rig that the set was made on.
    Off,
    /// For a rig with the same joints in other proportions: only rotations, and the motion of the joints from the top
    /// down to the hips, scaled by the length of the legs.
    Rotations,
};

/// Which node of a model each joint of a set moves. All but `nodes` is kiln's own, and may change.
struct Binding {
    /// For each joint of the set a node of the model, or -1 where the model has none of that name.
    std::vector<std::int32_t> nodes;
    /// Pairs of a helper joint that the model lacks and the joint under it, whose node takes the helper's scale. The
    /// node's place is then exact, and its shape as near as a transform without shear comes.
    std::vector<std::pair<std::int32_t, std::int32_t>> folded_helpers;
    Retarget retarget = Retarget::Off;
    /// With Rotations: the joints that also move, and by how much more than in the set, in their own space and in the
    /// model's.
    std::vector<std::int32_t> roots;
    float root_scale = 1.0F;
    float travel_scale = 1.0F;
};

/// Pairs joints with nodes by name, whatever their order; then those that are left by `bare_name`. Fails, with names
/// from both sides, if none match.
[[nodiscard]] Result<Binding> bind(const Model& model, const AnimationSet& set, Retarget retarget = Retarget::Off);

/// Copies a pose of the set into a pose of the model. What the set does not give keeps what it had.
void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose);

/// A joint's name without a prefix that an exporter added: up to a `:` or a `|`, or Mixamo's with neither.
[[nodiscard]] std::string_view bare_name(std::string_view name);

} // namespace kiln
