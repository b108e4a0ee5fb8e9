#pragma once

#include "binding/pairing.hpp"

namespace kiln::detail {

/// What the bones of two paired skeletons have in common.
struct Bones {
    /// For each node, the paired nodes under it whose offsets from it show which way it points.
    std::vector<std::vector<std::int32_t>> ends;
    /// The model's size over the set's: in metres, and in the units of the joints' own translations.
    float scale = 1.0F;
    float local_scale = 1.0F;
    /// Whether nearly all bones are equally long at that scale, as in two exports of one skeleton.
    bool are_alike = true;
};

[[nodiscard]] Bones compare_bones(const Rig& model, const Rig& set, const Pairing& pairing);

/// Returns for each node the rotation in model space that brings it from the model's pose into the set's. Long bones
/// are made to point the same way. Others, whose directions differ from rig to rig, are turned only if they are far
/// off.
[[nodiscard]] std::vector<glm::quat> align_poses(const Rig& model, const Rig& set, const Pairing& pairing,
                                                 const Bones& bones);

/// Returns whether the set's rig stands with its two sides mirrored, as in a T-pose or an A-pose.
[[nodiscard]] bool is_symmetric(const Rig& set, const Pairing& pairing);

} // namespace kiln::detail
