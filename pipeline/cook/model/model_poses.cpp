#include "cook/model/model_poses.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "kiln/binding.hpp"

namespace kiln::pipeline {
namespace {

std::vector<SourceTransform> rest_transforms(const SourceScene& scene) {
    std::vector<SourceTransform> transforms(scene.nodes.size());
    std::ranges::transform(scene.nodes, transforms.begin(), &SourceNode::transform);
    return transforms;
}

/// Returns a transform from another skeleton's clip, fitted to the length and scale of this skeleton's bone.
SourceTransform fitted(const SourceTransform& posed, const SourceTransform& their_rest,
                       const SourceTransform& own_rest) {
    const double their_length = glm::length(their_rest.translation);
    const double ratio = their_length > 1e-6 ? glm::length(own_rest.translation) / their_length : 1.0;
    const bool has_scale = glm::all(glm::greaterThan(glm::abs(their_rest.scale), glm::dvec3(1e-9)));
    return {own_rest.translation + ratio * (posed.translation - their_rest.translation), posed.rotation,
            has_scale ? own_rest.scale * posed.scale / their_rest.scale : posed.scale};
}

} // namespace

std::vector<std::uint32_t> pair_nodes(const SourceScene& other, const SourceScene& scene) {
    std::map<std::string_view, std::uint32_t> by_name;
    std::map<std::string_view, std::uint32_t> by_bare_name;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        by_name.emplace(scene.nodes[node].name, node);
        by_bare_name.emplace(bare_name(scene.nodes[node].name), node);
    }
    std::vector<std::uint32_t> nodes;
    for (const SourceNode& node : other.nodes) {
        const auto exact = by_name.find(node.name);
        const auto bare = by_bare_name.find(bare_name(node.name));
        nodes.push_back(exact != by_name.end() ? exact->second : bare != by_bare_name.end() ? bare->second : no_index);
    }
    return nodes;
}

ModelPoses::ModelPoses(const SourceScene& scene, std::span<const SourceScene> others) : ModelPoses(scene) {
    constexpr std::size_t most_matrices = 400'000;
    const std::size_t most_poses = std::clamp<std::size_t>(most_matrices / (scene.nodes.size() + 1), 16, 2048);
    std::size_t clips = scene.clips.size();
    for (const SourceScene& other : others) {
        clips += other.clips.size();
    }
    const double samples_a_clip =
        static_cast<double>(most_poses) / static_cast<double>(std::max<std::size_t>(clips, 1));
    std::vector<std::uint32_t> own(scene.nodes.size());
    std::iota(own.begin(), own.end(), 0U);
    sample_clips(scene, own, samples_a_clip);
    for (const SourceScene& other : others) {
        sample_clips(other, pair_nodes(other, scene), samples_a_clip);
    }
    bend_joints(joints_of_unbent_skins());
}

/// A clip that only carries a skeleton about, or barely moves it, tells nothing of how it bends.
std::vector<bool> ModelPoses::joints_of_unbent_skins() const {
    std::vector<bool> under_a_joint = skin_joints(scene_);
    mark_descendants(scene_, under_a_joint);
    const auto is_moved = [this](std::uint32_t joint) { return moved_[joint]; };
    const auto is_bent = [&](std::uint32_t joint) {
        const std::uint32_t parent = scene_.nodes[joint].parent;
        return moved_[joint] && parent != no_index && under_a_joint[parent];
    };
    std::vector<bool> unbent(scene_.nodes.size());
    for (const SourceNode& node : scene_.nodes) {
        if (std::ranges::none_of(node.skin.joints, is_bent) && std::ranges::count_if(node.skin.joints, is_moved) < 2) {
            for (const std::uint32_t joint : node.skin.joints) {
                unbent[joint] = true;
            }
        }
    }
    return unbent;
}

void ModelPoses::add(std::span<const SourceTransform> transforms) {
    std::vector<glm::dmat4> matrices(transforms.size());
    for (std::size_t node = 0; node < transforms.size(); ++node) {
        const std::uint32_t parent = scene_.nodes[node].parent;
        matrices[node] =
            parent == no_index ? to_matrix(transforms[node]) : matrices[parent] * to_matrix(transforms[node]);
    }
    matrices_.emplace_back(matrices.begin(), matrices.end());
}

void ModelPoses::sample_clips(const SourceScene& source, std::span<const std::uint32_t> nodes, double samples_a_clip) {
    // The cosine of half of 15 degrees.
    constexpr double slight_turn = 0.9914;
    const std::vector<SourceTransform> start = rest_transforms(scene_);
    const auto is_moving = [](const SourceTrack& track) { return track.frames.size() > 1; };
    // Of very many clips, only some are sampled.
    const auto stride = static_cast<std::size_t>(std::ceil(1 / samples_a_clip));
    const std::size_t most = std::max<std::size_t>(static_cast<std::size_t>(samples_a_clip), 1);
    for (std::size_t number = 0; number < source.clips.size(); number += stride) {
        const SourceClip& clip = source.clips[number];
        std::vector<SourceTransform> transforms = start;
        const std::size_t count = std::ranges::any_of(clip.tracks, is_moving) ? std::min(clip.key_count(), most) : 1;
        for (std::size_t sample = 0; sample < count; ++sample) {
            const std::size_t key = count == 1 ? clip.key_count() / 2 : sample * (clip.key_count() - 1) / (count - 1);
            for (const SourceTrack& track : clip.tracks) {
                if (const std::uint32_t node = nodes[track.node]; node != no_index) {
                    const SourceTransform& posed = track.frames[is_moving(track) ? key : 0];
                    transforms[node] =
                        &source == &scene_ ? posed : fitted(posed, source.nodes[track.node].transform, start[node]);
                    moved_[node] =
                        moved_[node] || std::abs(glm::dot(posed.rotation, start[node].rotation)) < slight_turn;
                }
            }
            add(transforms);
        }
    }
}

/// Each joint is turned both ways about each of its axes. Neighbours turn alike in half of the poses.
void ModelPoses::bend_joints(const std::vector<bool>& joints) {
    constexpr double degrees = 35.0;
    constexpr int poses = 12;
    if (std::ranges::count(joints, true) < 2) {
        return;
    }
    for (int pose = 0; pose < poses; ++pose) {
        std::vector<SourceTransform> transforms = rest_transforms(scene_);
        for (std::size_t node = 0; node < transforms.size(); ++node) {
            const int way = pose < poses / 2 ? pose : static_cast<int>((pose + node) % (poses / 2));
            transforms[node].rotation *= axis_rotation(way / 2, !joints[node]  ? 0.0
                                                                : way % 2 == 0 ? degrees
                                                                               : -degrees);
        }
        add(transforms);
    }
}

std::vector<MeshPose> ModelPoses::skin_poses(std::size_t node) const {
    const SourceSkin& skin = scene_.nodes[node].skin;
    if (skin.joints.empty()) {
        return {};
    }
    const double scale = mesh_scale(scene_, node, rest_);
    const auto pose_of = [&](const auto& matrices) {
        MeshPose pose;
        glm::dvec3 origin(0.0);
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            glm::dmat4x3 matrix(glm::dmat4(matrices[skin.joints[joint]]) * skin.inverse_binds[joint]);
            // How far a clip carries the whole mesh would only cost precision.
            origin = joint == 0 ? matrix[3] : origin;
            matrix[3] -= origin;
            pose.bones.emplace_back(matrix / (scale > 0.0 ? scale : 1.0));
        }
        return pose;
    };
    std::vector<MeshPose> poses = {pose_of(rest_)};
    std::ranges::transform(matrices_, std::back_inserter(poses), pose_of);
    return poses;
}

std::vector<MeshPose> ModelPoses::skin_poses(std::span<const std::size_t> nodes) const {
    constexpr std::size_t most_poses = 8192;
    std::vector<MeshPose> poses;
    for (std::size_t index = 0; index < nodes.size(); index += 1 + nodes.size() * matrices_.size() / most_poses) {
        std::ranges::move(skin_poses(nodes[index]), std::back_inserter(poses));
    }
    return poses;
}

std::vector<std::vector<float>> ModelPoses::shape_mixes(std::uint32_t node) const {
    constexpr std::size_t most_mixes = 256;
    const std::vector<SourceBlendShape>& shapes = scene_.meshes[scene_.nodes[node].mesh].shapes;
    std::map<std::string_view, std::size_t> numbers;
    std::vector<float> saved;
    for (const SourceBlendShape& shape : shapes) {
        numbers.emplace(shape.name, saved.size());
        saved.push_back(shape.weight);
    }
    std::vector<std::vector<float>> mixes;
    for (std::size_t number = 0; number < scene_.clips.size() && !shapes.empty() && mixes.size() < most_mixes;
         ++number) {
        const SourceClip& clip = scene_.clips[number];
        const std::size_t count = std::clamp<std::size_t>(most_mixes / scene_.clips.size(), 1, clip.frame_count);
        const std::size_t first = mixes.size();
        for (const SourceCurve& curve : clip.curves) {
            const auto shape =
                curve.node == node && curve.kind == CurveKind::Shape ? numbers.find(curve.name) : numbers.end();
            for (std::size_t sample = 0; shape != numbers.end() && sample < count; ++sample) {
                mixes.resize(first + count, saved);
                const std::size_t frame =
                    count == 1 ? clip.frame_count / 2 : sample * (clip.frame_count - 1) / (count - 1);
                mixes[first + sample][shape->second] = static_cast<float>(curve.at(static_cast<double>(frame)));
            }
        }
    }
    return mixes;
}

double ModelPoses::largest_scale_of(std::size_t node) const {
    double scale = mesh_scale(scene_, node, rest_);
    if (!scene_.nodes[node].skin.joints.empty()) {
        return scale > 0.0 ? scale : 1.0;
    }
    scale = largest_stretch(glm::dmat3(rest_[node]));
    for (const std::vector<glm::mat4x3>& matrices : matrices_) {
        scale = std::max(scale, largest_stretch(glm::dmat3(matrices[node])));
    }
    return scale;
}

} // namespace kiln::pipeline
