#include "base/glob_index.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

void keep_only(SourceScene& scene, const std::vector<bool>& kept) {
    std::vector<std::uint32_t> numbers(scene.nodes.size(), no_index);
    std::vector<SourceNode> nodes;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (kept[node]) {
            numbers[node] = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back(std::move(scene.nodes[node]));
        }
    }
    for (SourceNode& node : nodes) {
        node.parent = node.parent == no_index ? no_index : numbers[node.parent];
        for (std::uint32_t& joint : node.skin.joints) {
            joint = numbers[joint];
        }
    }
    scene.nodes = std::move(nodes);
    for (SourceClip& clip : scene.clips) {
        std::erase_if(clip.tracks, [&](const SourceTrack& track) { return !kept[track.node]; });
        for (SourceTrack& track : clip.tracks) {
            track.node = numbers[track.node];
        }
        std::erase_if(clip.curves, [&](const SourceCurve& curve) { return !kept[curve.node]; });
        for (SourceCurve& curve : clip.curves) {
            curve.node = numbers[curve.node];
        }
    }
    std::erase_if(scene.clips, [](const SourceClip& clip) { return clip.tracks.empty() && clip.curves.empty(); });
}

} // namespace

void drop_nodes(SourceScene& scene, std::span<const Glob> patterns) {
    if (patterns.empty()) {
        return;
    }
    std::vector<bool> dropped;
    dropped.reserve(scene.nodes.size());
    const GlobIndex index(patterns);
    for (const SourceNode& node : scene.nodes) {
        const std::vector<std::size_t> matches = index.matching_items(node.name);
        dropped.push_back(!matches.empty());
        for (const std::size_t match : matches) {
            scene.matched_patterns.insert(pattern_key("drop_nodes", patterns[match]));
        }
    }
    mark_descendants(scene, dropped);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (dropped[node]) {
            scene.nodes[node].mesh = no_index;
            scene.nodes[node].skin = {};
            scene.nodes[node].lights.clear();
            scene.nodes[node].cameras.clear();
        }
    }
    std::vector<bool> kept = skin_joints(scene);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        kept[node] = kept[node] || !dropped[node];
    }
    mark_ancestors(scene, kept);
    keep_only(scene, kept);
}

} // namespace kiln::pipeline
