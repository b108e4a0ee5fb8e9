#include "source/source_scene.hpp"

#include <algorithm>
#include <cmath>

#include "format/visibility.hpp"

namespace kiln::pipeline {

double SourceCurve::at(double frame) const {
    const auto next = std::ranges::upper_bound(keys, frame, {}, &CurveKey::frame);
    if (next == keys.begin() || next == keys.end()) {
        return (next == keys.end() ? keys.back() : keys.front()).value;
    }
    const CurveKey& before = *std::prev(next);
    return before.value + (next->value - before.value) * (frame - before.frame) / (next->frame - before.frame);
}

std::vector<glm::dmat4> rest_matrices(const SourceScene& scene) {
    std::vector<glm::dmat4> matrices;
    matrices.reserve(scene.nodes.size());
    for (const SourceNode& node : scene.nodes) {
        const glm::dmat4 local = to_matrix(node.transform);
        matrices.push_back(node.parent == no_index ? local : matrices[node.parent] * local);
    }
    return matrices;
}

std::vector<glm::dmat4> mesh_matrices(const SourceScene& scene, std::size_t node, const std::vector<glm::dmat4>& rest) {
    const SourceSkin& skin = scene.nodes[node].skin;
    std::vector<glm::dmat4> matrices;
    matrices.reserve(skin.joints.size());
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        matrices.push_back(rest[skin.joints[joint]] * skin.inverse_binds[joint]);
    }
    return matrices.empty() ? std::vector{rest[node]} : matrices;
}

double mesh_scale(const SourceScene& scene, std::size_t node, const std::vector<glm::dmat4>& rest) {
    double scale = 0.0;
    for (const glm::dmat4& matrix : mesh_matrices(scene, node, rest)) {
        scale = std::max(scale, largest_scale(matrix));
    }
    return scale;
}

std::vector<bool> tracked_nodes(const SourceScene& scene) {
    std::vector<bool> marks(scene.nodes.size());
    for (const SourceClip& clip : scene.clips) {
        for (const SourceTrack& track : clip.tracks) {
            marks[track.node] = true;
        }
    }
    return marks;
}

std::vector<bool> nodes_with_curves(const SourceScene& scene) {
    std::vector<bool> marks(scene.nodes.size());
    for (const SourceClip& clip : scene.clips) {
        for (const SourceCurve& curve : clip.curves) {
            if (curve.node != no_index) {
                marks[curve.node] = true;
            }
        }
    }
    return marks;
}

std::vector<bool> skin_joints(const SourceScene& scene) {
    std::vector<bool> marks(scene.nodes.size());
    for (const SourceNode& node : scene.nodes) {
        for (const std::uint32_t joint : node.skin.joints) {
            marks[joint] = true;
        }
    }
    return marks;
}

std::vector<bool> hidden_nodes(const SourceScene& scene) {
    return format::hidden_nodes(
        scene.nodes.size(), [&](std::size_t node) { return scene.nodes[node].parent; },
        [&](std::size_t node) { return scene.nodes[node].visibility; });
}

bool has_model_without_mesh(const SourceScene& scene) {
    // The skeleton of a file of clips is in its set already.
    return std::any_of(scene.nodes.begin(), scene.nodes.end(), [&scene](const SourceNode& node) {
        return (node.is_bone && scene.clips.empty()) || !node.lights.empty() || !node.cameras.empty();
    });
}

std::uint32_t add_node(SourceScene& scene, SourceNode node, const glm::dmat4& matrix) {
    const auto [outer, inner] = decompose(matrix);
    if (inner) {
        scene.nodes.push_back({.name = helper_name(node.name), .parent = node.parent, .transform = outer});
        node.parent = static_cast<std::uint32_t>(scene.nodes.size() - 1);
    }
    node.transform = inner.value_or(outer);
    scene.nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(scene.nodes.size() - 1);
}

void mark_ancestors(const SourceScene& scene, std::vector<bool>& marks) {
    for (std::size_t node = scene.nodes.size(); node-- > 0;) {
        if (marks[node] && scene.nodes[node].parent != no_index) {
            marks[scene.nodes[node].parent] = true;
        }
    }
}

void mark_descendants(const SourceScene& scene, std::vector<bool>& marks) {
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent != no_index && marks[scene.nodes[node].parent]) {
            marks[node] = true;
        }
    }
}

SourceClip ClipBudget::start_clip(std::string name, double start, double end, double frame_rate,
                                  std::size_t node_count) {
    constexpr double farthest_frame = 1e9;
    // A take that is longer than whole frames by less than this share of one gets no further frame.
    constexpr double slack = 0.01;
    const double first = std::round(start * frame_rate);
    const double frames = std::max(std::ceil((end - start) * frame_rate - slack), 0.0) + 1;
    if (!(std::abs(first) <= farthest_frame) || std::isnan(frames)) {
        fail(Code::FileMalformed, "take '{}' starts at an impossible time; set its range and export again", name);
    }
    const auto frame_count = static_cast<std::size_t>(std::min(frames, 1e18));
    limits_.frames.check(frame_count, fmt::format("frames in take '{}'", name));
    bytes_ += frame_count * node_count * sizeof(SourceTransform);
    limits_.memory_bytes.check(bytes_, "bytes of baked frames");
    return {std::move(name), static_cast<std::int32_t>(first), frame_count, frame_rate, {}};
}

void ClipBudget::add_keys(const SourceClip& clip, std::size_t node_count) {
    limits_.frames.check(clip.key_count(), fmt::format("keys in take '{}'", clip.name));
    bytes_ += (clip.key_count() - clip.frame_count) * node_count * sizeof(SourceTransform);
    limits_.memory_bytes.check(bytes_, "bytes of baked frames");
}

void ClipBudget::add_curve(std::size_t key_count) {
    bytes_ += key_count * sizeof(CurveKey);
    limits_.memory_bytes.check(bytes_, "bytes of baked frames");
}

SourceTrack make_track(std::uint32_t node, std::vector<SourceTransform> frames) {
    if (std::all_of(frames.begin(), frames.end(), [&](const SourceTransform& frame) { return frame == frames[0]; })) {
        frames = std::vector{frames[0]};
    }
    return {node, std::move(frames)};
}

} // namespace kiln::pipeline
