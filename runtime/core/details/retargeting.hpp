#pragma once

// Binds one skeleton to another. The runtime does so for a cooked set and model, and the pipeline for their sources. It
// uses only arithmetic and square roots, so the result is the same on every CPU.

#include <optional>
#include <string>
#include <vector>

#include "kernels.hpp"
#include "kiln/binding.hpp"

namespace kiln::detail {

/// The joints of a set, or the nodes of a model.
struct Skeleton {
    /// For messages.
    std::string file;
    std::vector<std::string_view> names;
    std::span<const std::int32_t> parents;
    std::span<const Transform> rest;
    /// For a model, whether a skin uses each node. Empty for a set.
    std::vector<bool> is_skinned;
    /// For a set, a few poses from all over its clips, one after another.
    std::vector<Transform> poses;
};

/// The most poses that `Skeleton::poses` need have.
inline constexpr std::size_t telling_pose_count = 24;

/// Fills in all of a binding but what concerns float curves.
[[nodiscard]] Result<Binding> bind_skeletons(const Skeleton& model, const Skeleton& set, Retarget retarget,
                                             std::span<const JointPair> joint_map);

/// `apply_pose`, with no check of the spans.
void apply_pose(const Kernels& kernels, const Binding& binding, std::span<const Transform> set_pose,
                std::span<Transform> model_pose);

struct Retargeting {
    /// A node whose joint is not a child of its parent's joint. The way from the one joint to the other goes up to a
    /// common ancestor and then down. Both lists start below that ancestor.
    struct Detour {
        JointMap map;
        std::vector<std::uint32_t> up;
        std::vector<std::uint32_t> down;
    };

    /// A node that the hierarchy does not tie to its limb, such as a foot under the root.
    struct Anchor {
        std::uint32_t node = 0;
        std::uint32_t limb = 0;
        /// In the limb's space.
        glm::vec3 position{0.0F};
        /// Set if the node has no joint, and so also turns with the limb.
        std::optional<glm::quat> rotation;
    };

    /// Nodes of a spine, each a child of the one before, that share the bend of the last.
    using Spread = std::vector<std::pair<std::uint32_t, glm::quat>>;

    std::vector<JointMap> maps;
    std::vector<Detour> detours;
    /// Each node has its rotation at rest beside it.
    std::vector<Spread> spreads;
    std::vector<Anchor> anchors;
    /// The model's, if there are anchors.
    std::vector<std::int32_t> parents;
    /// One more than the last node that is read or written.
    std::size_t node_count = 0;
};

/// Returns the transform of a detour's joint in the joint where the detour starts.
[[nodiscard]] Transform way_of(const Retargeting::Detour& detour, std::span<const Transform> pose);

} // namespace kiln::detail
