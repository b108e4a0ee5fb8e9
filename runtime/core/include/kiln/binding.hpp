#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"

namespace kiln {

namespace detail {
struct Retargeting;
}

/// How an animation set's poses are adapted to a model. Every mode but `Off` also pairs the joints of two humanoids
/// whose names differ, and corrects for other bone axes, another rest pose and a turned or scaled root.
enum class Retarget {
    /// Copies each joint's transform to the node of its name.
    Off,
    /// Applies only rotations, plus the translation of the joints from the root down to the hips, scaled by the ratio
    /// of leg lengths. The model keeps its own bone lengths.
    Rotations,
    /// Does as `Rotations`, and also applies what the clips do to the other joints' translations and scales.
    Full,
    /// Does as `Off` if the two skeletons' axes, hierarchy and units agree, and otherwise as `Full`.
    Auto,
};

/// Two names that are to be paired, whatever else `bind` would do with them.
struct JointPair {
    /// A joint of the animation set.
    std::string_view joint;
    /// A node of the model. If it is empty, the joint is left unpaired.
    std::string_view node;
};

/// Ties an animation set to a model. The members after `shapes` may change between versions.
struct Binding {
    /// For each joint of the set, the index of the model's node, or -1 if it has none.
    std::vector<std::int32_t> nodes;
    /// The factor by which root motion is scaled, and how the set's axes are turned or mirrored in the model.
    float travel_scale = 1.0F;
    glm::mat3 travel_axes{1.0F};
    /// For each float curve of the set, the index of the model's node, or -1 if the model has no node of that name.
    std::vector<std::int32_t> curve_nodes;
    /// Pairs of a float curve of the set, and a blend shape of the model that it drives.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> shapes;

    /// Pairs of a helper joint that the model lacks and its child joint, whose node takes over the helper's scale. The
    /// node's position is then exact, and its shape is as close as a transform without shear allows.
    std::vector<std::pair<std::int32_t, std::int32_t>> folded_helpers;
    /// The node that carries the body, usually the hips. It is -1 if the set does not move that.
    std::int32_t body = -1;
    /// Null if the transforms are copied.
    std::shared_ptr<const detail::Retargeting> retargeting;

    /// Converts root motion from the set's space to the model's.
    [[nodiscard]] Transform to_model(const Transform& travel) const;
    /// Returns whether `apply_pose` copies the transforms, and does not retarget them.
    [[nodiscard]] bool is_direct() const { return retargeting == nullptr; }
};

/// Pairs the set's joints with the model's nodes: first by `joint_map`, and then by name, by `bare_name`, and by their
/// places in a humanoid. Fails if nothing can be paired, or if most of the model's skinned joints and many of the set's
/// stay unpaired. The error lists them.
[[nodiscard]] Result<Binding> bind(const Model& model, const AnimationSet& set, Retarget retarget = Retarget::Auto,
                                   std::span<const JointPair> joint_map = {});

/// Copies the result of `sample_curves` into the weights of the model's blend shapes. Shapes that the clip does not
/// animate are left unchanged.
void apply_curves(const Binding& binding, std::span<const float> curve_values, std::span<float> shape_weights);

/// Converts a pose of the set into a pose of the model. Nodes that the set does not animate are left unchanged.
void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose);

/// Returns a joint's name without the prefix that an exporter added: everything up to a `:` or `|`, or Mixamo's prefix
/// where it has no separator.
[[nodiscard]] std::string_view bare_name(std::string_view name);

} // namespace kiln
