#include "export/posing.hpp"

#include "base/cooked_names.hpp"
#include "base/diagnostics.hpp"
#include "base/path.hpp"
#include "base/results.hpp"
#include "base/text.hpp"
#include "kiln/names.hpp"
#include "kiln/sampling.hpp"

namespace kiln::pipeline {

Binding PoseOptions::binding(const Model& model, const AnimationSet& clips) const {
    return require(kiln::bind(model, clips, retargeting(), pairs_for(clips)));
}

std::vector<JointPair> PoseOptions::pairs_for(const AnimationSet& clips) const {
    std::vector<JointPair> pairs = joint_pairs(joint_map);
    for (const JointPair& pair : pairs) {
        bool is_known = false;
        for (std::size_t joint = 0; joint < clips.joint_count(); ++joint) {
            is_known = is_known || bare_name(clips.joint_name(joint)) == bare_name(pair.joint);
        }
        if (!is_known) {
            fail(Code::SetMismatch, "--pair names the joint '{}', which {} lacks; 'kiln inspect' lists its joints",
                 pair.joint, clips.file().name());
        }
    }
    return pairs;
}

ModelState::ModelState(const Model& model)
    : pose(model.rest_pose().begin(), model.rest_pose().end()), shape_weights(model.saved_shape_weights()) {
    for (std::size_t node = 0; node < model.node_count(); ++node) {
        visibility.push_back(model.node_visibility(node));
    }
}

void ModelState::sample(const AnimationSet& set, const Binding& binding, const Clip& clip, float seconds) {
    if (!clip.only_curves) {
        std::vector<float> scratch(sample_scratch_size(clip.joint_count));
        std::vector<Transform> set_pose(clip.joint_count);
        sample_clip(clip, seconds, scratch, set_pose);
        apply_pose(binding, set_pose, pose);
    }
    curves.resize(set.curve_count());
    sample_curves(clip, seconds, curves);
    apply_curves(binding, curves, shape_weights);
    for (const CurveTrack& track : clip.curves.tracks) {
        const CurveKind kind = set.curve(track.curve).kind;
        if (const std::int32_t node = binding.curve_nodes[track.curve]; node >= 0 && is_visibility(kind)) {
            visibility[node] = curves[track.curve] >= 0.5F     ? Visibility::Shown
                               : kind == CurveKind::Visibility ? Visibility::Hidden
                                                               : Visibility::HiddenAlone;
        }
    }
}

void deform_part(const Model& model, const Part& part, const Mesh& mesh, std::span<const glm::mat4> matrices,
                 std::span<const float> shape_weights, const SkinnedVertices& output) {
    std::vector<glm::mat4> bones(mesh.joint_count());
    std::vector<float> weights(mesh.morph_targets().count);
    if (part.skin >= 0) {
        bone_matrices(model.skin(static_cast<std::size_t>(part.skin)), matrices, bones);
    }
    morph_weights(model.shape_targets(part), shape_weights, weights);
    deform_vertices(mesh, {bones, weights}, output);
}

std::string own_set_of(const std::string& model) {
    return model.substr(0, model.size() - Path(model).extension().string().size()).append(set_suffix);
}

void check_lod(const Model& model, std::size_t lod) {
    if (lod >= model.lod_count()) {
        fail(Code::CookedFile, "it has no LOD {}; give --lod a number from 0 to {}", lod, model.lod_count() - 1);
    }
}

Clip choose_clip(const AnimationSet& set, const std::optional<std::string>& name) {
    if (const std::optional<Clip> clip = name ? set.find_clip(*name) : std::nullopt) {
        return *clip;
    }
    if (set.clip_count() == 1 && (!name || *name == source_stem(set.file().name()))) {
        return set.clip(0);
    }
    std::vector<std::string_view> names;
    names.reserve(set.clip_count());
    for (std::size_t clip = 0; clip < set.clip_count(); ++clip) {
        names.push_back(set.clip(clip).name);
    }
    const std::string problem =
        !name           ? "it has several clips"
        : names.empty() ? fmt::format("it has no clip '{}'", *name)
                        : fmt::format("it has no clip '{}' (the nearest is '{}')", *name, nearest(*name, names));
    throw Failure(Code::NoSuchClip, fmt::format("{}; give --clip one of: {}", problem, join(names, ", ")),
                  {set.file().name()});
}

} // namespace kiln::pipeline
