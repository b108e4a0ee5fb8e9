#pragma once

#include <optional>
#include <string>

#include "cook/animation/retarget_clips.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/binding.hpp"
#include "kiln/skinning.hpp"

namespace kiln::pipeline {

struct PoseOptions {
    std::optional<std::string> set;
    std::optional<std::string> clip;
    std::optional<float> seconds;
    bool retarget = false;
    /// Entries such as "Hips=pelvis".
    std::vector<std::string> joint_map;

    [[nodiscard]] bool any() const { return set || clip || seconds; }
    /// Returns a flag that was given and that says how to bind a set, if there is one.
    [[nodiscard]] std::optional<std::string_view> binding_flag() const {
        if (retarget || !joint_map.empty()) {
            return retarget ? "--retarget" : "--pair";
        }
        return std::nullopt;
    }
    [[nodiscard]] Retarget retargeting() const { return retarget ? Retarget::Full : Retarget::Auto; }
    /// Returns `joint_map` as pairs. Fails if the set lacks one of its joints.
    [[nodiscard]] std::vector<JointPair> pairs_for(const AnimationSet& clips) const;
    /// Fails if the set does not fit the model.
    [[nodiscard]] Binding binding(const Model& model, const AnimationSet& clips) const;
};

/// A model at one time of a clip.
struct ModelState {
    /// As it was saved.
    explicit ModelState(const Model& model);

    /// Takes what the clip animates, and keeps the rest.
    void sample(const AnimationSet& set, const Binding& binding, const Clip& clip, float seconds);

    std::vector<Transform> pose;
    std::vector<float> shape_weights;
    /// For each node.
    std::vector<Visibility> visibility;
    /// For each curve of the set that was last sampled.
    std::vector<float> curves;
};

/// Morphs and skins a part's vertices. Those of a rigid part stay in its mesh's space.
void deform_part(const Model& model, const Part& part, const Mesh& mesh, std::span<const glm::mat4> matrices,
                 std::span<const float> shape_weights, const SkinnedVertices& output);

/// The set that is cooked from the same source as the model of that name.
[[nodiscard]] std::string own_set_of(const std::string& model);

/// Fails unless the model has the LOD that `--lod` names.
void check_lod(const Model& model, std::size_t lod);

/// Returns the named clip, or with no name the set's only clip. A lone clip also goes by its source's stem. If there is
/// no such clip, it fails and lists the names.
[[nodiscard]] Clip choose_clip(const AnimationSet& set, const std::optional<std::string>& name);

} // namespace kiln::pipeline
