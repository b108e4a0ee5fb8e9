#include "cook/animation/retarget_clips.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cook/scene/prepare.hpp"
#include "retargeting.hpp"

namespace kiln::pipeline {
namespace {

/// Some of a scene's nodes, which must include all above each of them.
struct NodeSubset {
    NodeSubset(const SourceScene& scene, const std::vector<bool>& marks) : numbers(marks.size(), -1) {
        for (std::size_t index = 0; index < marks.size(); ++index) {
            if (const SourceNode& node = scene.nodes[index]; marks[index]) {
                numbers[index] = static_cast<std::int32_t>(names.size());
                names.push_back(node.name);
                parents.push_back(node.parent == no_index ? -1 : numbers[node.parent]);
                rest.push_back(to_float(node.transform));
            }
        }
    }

    [[nodiscard]] std::vector<Transform> pose_at(const SourceClip& clip, std::size_t key) const {
        std::vector<Transform> pose = rest;
        for (const SourceTrack& track : clip.tracks) {
            pose[numbers[track.node]] = to_float(track.frames[std::min(key, track.frames.size() - 1)]);
        }
        return pose;
    }

    /// For each of the scene's nodes its place here, or -1.
    std::vector<std::int32_t> numbers;
    std::vector<std::string_view> names;
    std::vector<std::int32_t> parents;
    std::vector<Transform> rest;
};

detail::Skeleton skeleton_of(const SourceScene& source, const NodeSubset& joints) {
    detail::Skeleton set{"", joints.names, joints.parents, joints.rest};
    constexpr std::size_t count = detail::telling_pose_count;
    for (std::size_t sample = 0; sample < count; ++sample) {
        const std::size_t place = (2 * sample + 1) * source.clips.size();
        const SourceClip& clip = source.clips[place / (2 * count)];
        std::ranges::copy(joints.pose_at(clip, clip.key_count() * (place % (2 * count)) / (2 * count)),
                          std::back_inserter(set.poses));
    }
    return set;
}

Binding bind_sources(const SourceScene& source, const NodeSubset& joints, const RetargetModel& model,
                     const NodeSubset& nodes, std::span<const std::string> joint_map) {
    Result<Binding> binding =
        detail::bind_skeletons({model.name, nodes.names, nodes.parents, nodes.rest, skin_joints(model.scene)},
                               skeleton_of(source, joints), Retarget::Full, joint_pairs(joint_map));
    if (!binding) {
        fail(Code::SetMismatch, "its clips cannot be retargeted to {}: {}", model.name, binding.error().cause);
    }
    return *std::move(binding);
}

} // namespace

std::vector<JointPair> joint_pairs(std::span<const std::string> entries) {
    std::vector<JointPair> pairs;
    for (const std::string_view entry : entries) {
        pairs.push_back({trim(entry.substr(0, entry.find('='))), trim(entry.substr(entry.find('=') + 1))});
    }
    return pairs;
}

bool are_other_humanoids(const SourceScene& one, const SourceScene& other) {
    const NodeSubset nodes(one, std::vector(one.nodes.size(), true));
    const NodeSubset joints(other, set_joints(other));
    const Result<Binding> binding = detail::bind_skeletons({"", nodes.names, nodes.parents, nodes.rest},
                                                           skeleton_of(other, joints), Retarget::Auto, {});
    return binding && !binding->is_direct();
}

SourceScene retarget_clips(const SourceScene& source, RetargetModel model, std::span<const std::string> joint_map) {
    SourceScene result{.nodes = source.nodes, .clips = source.clips, .matched_patterns = source.matched_patterns};
    result.meshes.resize(source.meshes.size());
    name_joints_uniquely(result);
    const NodeSubset joints(result, set_joints(result));
    if (joints.names.empty() || source.clips.empty()) {
        return result;
    }
    prepare_skins(model.scene);
    std::ignore = recentre(model.scene);
    name_joints_uniquely(model.scene);
    const NodeSubset nodes(model.scene, std::vector(model.scene.nodes.size(), true));
    const Binding binding = bind_sources(result, joints, model, nodes, joint_map);

    std::vector<bool> moved(nodes.names.size());
    for (const std::int32_t node : binding.nodes) {
        if (node >= 0) {
            moved[node] = true;
        }
    }
    for (const detail::Retargeting::Anchor& anchor : binding.retargeting->anchors) {
        moved[anchor.node] = true;
    }
    mark_ancestors(model.scene, moved);
    const NodeSubset kept(model.scene, moved);
    for (SourceClip& clip : result.clips) {
        std::vector<std::vector<SourceTransform>> frames(clip.tracks.empty() ? 0 : kept.names.size());
        for (std::size_t key = 0; key < clip.key_count() && !frames.empty(); ++key) {
            std::vector<Transform> pose = nodes.rest;
            detail::apply_pose(portable_kernels, binding, joints.pose_at(clip, key), pose);
            for (std::size_t node = 0; node < pose.size(); ++node) {
                if (const auto& [translation, rotation, scale] = pose[node]; moved[node]) {
                    frames[kept.numbers[node]].push_back({translation, glm::normalize(glm::dquat(rotation)), scale});
                }
            }
        }
        clip.tracks.clear();
        for (std::vector<SourceTransform>& own : frames) {
            clip.tracks.push_back(make_track(static_cast<std::uint32_t>(clip.tracks.size()), std::move(own)));
        }
        std::ranges::for_each(clip.curves, [](SourceCurve& curve) { curve.node = no_index; });
        for (glm::dvec4& step : clip.travel) {
            const Transform moved_by =
                binding.to_model({glm::dvec3(step.x, 0.0, step.y), glm::dquat(step.w, 0.0, step.z, 0.0)});
            step = {moved_by.translation.x, moved_by.translation.z, moved_by.rotation.y, moved_by.rotation.w};
        }
    }
    result.meshes.clear();
    result.nodes.clear();
    for (std::size_t index = 0; index < moved.size(); ++index) {
        if (const SourceNode& node = model.scene.nodes[index]; moved[index]) {
            const std::int32_t parent = kept.parents[result.nodes.size()];
            result.nodes.push_back(
                {node.name, parent < 0 ? no_index : static_cast<std::uint32_t>(parent), node.transform});
        }
    }
    return result;
}

} // namespace kiln::pipeline
