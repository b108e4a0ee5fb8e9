#include "kiln/binding.hpp"

#include <algorithm>
#include <map>

#include "kiln/sampling.hpp"
#include "retargeting.hpp"

namespace kiln {
namespace {

detail::Skeleton skeleton_of(const Model& model) {
    detail::Skeleton skeleton{
        model.file().name(), {}, model.parents(), model.rest_pose(), std::vector<bool>(model.node_count())};
    for (std::size_t node = 0; node < model.node_count(); ++node) {
        skeleton.names.push_back(model.node_name(node));
    }
    for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
        for (const std::uint32_t node : model.skin(skin).joints) {
            skeleton.is_skinned[node] = true;
        }
    }
    return skeleton;
}

detail::Skeleton skeleton_of(const AnimationSet& set) {
    detail::Skeleton skeleton{set.file().name(), {}, set.parents(), set.rest_pose()};
    for (std::size_t joint = 0; joint < set.joint_count(); ++joint) {
        skeleton.names.push_back(set.joint_name(joint));
    }
    constexpr std::size_t count = detail::telling_pose_count;
    std::vector<float> scratch(sample_scratch_size(set.joint_count()));
    skeleton.poses.resize(set.clip_count() == 0 ? 0 : count * set.joint_count());
    for (std::size_t sample = 0; sample < count && !skeleton.poses.empty(); ++sample) {
        // The clips are taken as if they were of one length, and followed each other.
        const std::size_t place = (2 * sample + 1) * set.clip_count();
        const Clip clip = set.clip(place / (2 * count));
        const float seconds = clip.duration() * static_cast<float>(place % (2 * count)) / (2 * count);
        portable_kernels.sample(clip, frames_at(clip, seconds), scratch,
                                std::span(skeleton.poses).subspan(sample * set.joint_count(), set.joint_count()));
    }
    return skeleton;
}

/// A shape takes the curve of its own node and name. Failing that, it takes a curve of its name that was made for a
/// mesh which the model lacks, so that a face's clips play on any face with those shapes.
void bind_curves(const Model& model, const AnimationSet& set, Binding& binding) {
    using Names = std::pair<std::string_view, std::string_view>;
    std::map<Names, std::size_t> nodes;
    for (std::size_t node = 0; node < model.node_count() && set.curve_count() > 0; ++node) {
        nodes.emplace(Names(model.node_name(node), ""), node);
        nodes.emplace(Names("", bare_name(model.node_name(node))), node);
    }
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> shapes;
    for (std::size_t shape = 0; shape < model.blend_shape_count(); ++shape) {
        shapes.emplace(std::pair(model.blend_shape(shape).node, model.blend_shape(shape).name), shape);
    }
    std::vector<bool> is_driven(model.blend_shape_count());
    std::map<Names, std::size_t> homeless;
    for (std::uint32_t index = 0; index < set.curve_count(); ++index) {
        const SetCurve curve = set.curve(index);
        auto node = nodes.find({curve.node, ""});
        node = node != nodes.end() ? node : nodes.find({"", bare_name(curve.node)});
        binding.curve_nodes.push_back(node == nodes.end() ? -1 : static_cast<std::int32_t>(node->second));
        const auto shape = node == nodes.end() ? shapes.end() : shapes.find({node->second, curve.name});
        if (curve.kind == CurveKind::Shape && shape == shapes.end()) {
            homeless.emplace(Names(bare_name(curve.name), ""), index);
        } else if (curve.kind == CurveKind::Shape && !is_driven[shape->second]) {
            is_driven[shape->second] = true;
            binding.shapes.emplace_back(index, shape->second);
        }
    }
    for (std::uint32_t shape = 0; shape < is_driven.size(); ++shape) {
        const auto curve = homeless.find({bare_name(model.blend_shape(shape).name), ""});
        if (!is_driven[shape] && curve != homeless.end()) {
            binding.shapes.emplace_back(curve->second, shape);
        }
    }
}

bool has_useful_curve(const AnimationSet& set, const Binding& binding) {
    for (std::size_t curve = 0; curve < set.curve_count(); ++curve) {
        const CurveKind kind = set.curve(curve).kind;
        if (is_visibility(kind) ? binding.curve_nodes[curve] >= 0
                                : kind == CurveKind::Property && set.joint_count() == 0) {
            return true;
        }
    }
    return !binding.shapes.empty();
}

} // namespace

std::string_view bare_name(std::string_view name) {
    constexpr std::string_view mixamo = "mixamorig";
    std::string_view bare = name.substr(name.find_last_of(":|") + 1);
    if (bare.starts_with(mixamo)) {
        bare.remove_prefix(std::min(bare.find_first_not_of("0123456789_", mixamo.size()), bare.size()));
    }
    return bare.empty() ? name : bare;
}

Result<Binding> bind(const Model& model, const AnimationSet& set, Retarget retarget,
                     std::span<const JointPair> joint_map) {
    Result<Binding> joints = detail::bind_skeletons(skeleton_of(model), skeleton_of(set), retarget, joint_map);
    Binding binding = joints.value_or(Binding{std::vector<std::int32_t>(set.joint_count(), -1)});
    bind_curves(model, set, binding);
    // A face's clips may come with a few nodes that mean nothing to the model.
    constexpr std::size_t few_joints = 8;
    if (joints || (joints.error().code == ErrorCode::Mismatch && has_useful_curve(set, binding) &&
                   (set.joint_count() < few_joints || model.skin_count() == 0))) {
        return binding;
    }
    if (set.joint_count() == 0 && set.curve_count() > 0) {
        const SetCurve curve = set.curve(0);
        return tl::unexpected(Error{ErrorCode::Mismatch, set.file().name(),
                                    "none of its curves, such as '" + std::string(curve.name) + "' of '" +
                                        std::string(curve.node) + "', is a blend shape or a node of " +
                                        model.file().name()});
    }
    return joints;
}

} // namespace kiln
