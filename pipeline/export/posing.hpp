#pragma once

#include <optional>
#include <string>

#include "kiln/animation_set.hpp"
#include "kiln/binding.hpp"
#include "kiln/model.hpp"

namespace kiln::pipeline {

struct PoseOptions {
    std::optional<std::string> set;
    std::optional<std::string> clip;
    std::optional<float> seconds;
    bool retarget = false;

    [[nodiscard]] bool any() const { return set || clip || seconds; }
    [[nodiscard]] Retarget retargeting() const { return retarget ? Retarget::Rotations : Retarget::Off; }
};

/// The set that is cooked from the same source as the model of that name.
[[nodiscard]] std::string own_set_of(const std::string& model);

/// Fails unless the model has the LOD that `--lod` names.
void check_lod(const Model& model, std::size_t lod);

/// Returns the named clip, or with no name the set's only clip. A lone clip also goes by its source's stem. If there is
/// no such clip, it fails and lists the names.
[[nodiscard]] Clip choose_clip(const AnimationSet& set, const std::optional<std::string>& name);

} // namespace kiln::pipeline
