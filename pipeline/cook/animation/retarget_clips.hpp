#pragma once

#include <span>
#include <string>
#include <vector>

#include "kiln/binding.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Splits entries such as "Hips=pelvis". The result points into them.
[[nodiscard]] std::vector<JointPair> joint_pairs(std::span<const std::string> entries);

/// Returns whether both are humanoids, and the clips of `other` would have to be retargeted to the nodes of `one`.
[[nodiscard]] bool are_other_humanoids(const SourceScene& one, const SourceScene& other);

/// The model file that `retarget_to` names, after `prepare_source`.
struct RetargetModel {
    std::string name;
    SourceScene scene;
};

/// Returns the clips of a scene that has been through `prepare_source`, in a scene of only the model's joints. They are
/// what `Retarget::Full` would make of them in a game. Fails as `bind` does.
[[nodiscard]] SourceScene retarget_clips(const SourceScene& source, RetargetModel model,
                                         std::span<const std::string> joint_map);

} // namespace kiln::pipeline
