#include <algorithm>

#include "base/text.hpp"
#include "base/unique_names.hpp"
#include "cook/scene/prepare.hpp"
#include "kiln/binding.hpp"

namespace kiln::pipeline {

std::vector<bool> set_joints(const SourceScene& scene) {
    const bool has_mesh = std::any_of(scene.nodes.begin(), scene.nodes.end(),
                                      [](const SourceNode& node) { return node.mesh != no_index; });
    std::vector<bool> marks = tracked_nodes(scene);
    if (!scene.clips.empty() && std::ranges::count(marks, true) == 0) {
        return marks;
    }
    const std::vector<bool> of_skins = skin_joints(scene);
    // With no mesh there is no telling which of the nodes that keep still are joints.
    for (std::size_t node = 0; node < marks.size(); ++node) {
        marks[node] = marks[node] || of_skins[node] || !has_mesh;
    }
    mark_ancestors(scene, marks);
    return marks;
}

std::optional<std::uint32_t> find_joint(const SourceScene& scene, std::string_view name) {
    const std::vector<SourceNode>& nodes = scene.nodes;
    auto found = std::find_if(nodes.begin(), nodes.end(), [name](const SourceNode& node) { return node.name == name; });
    if (found == nodes.end()) {
        found = std::find_if(nodes.begin(), nodes.end(),
                             [name](const SourceNode& node) { return bare_name(node.name) == bare_name(name); });
    }
    return found == nodes.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(found - nodes.begin()));
}

std::string joint_hint(const SourceScene& scene, std::string_view name) {
    std::vector<std::string_view> names(scene.nodes.size());
    std::transform(scene.nodes.begin(), scene.nodes.end(), names.begin(),
                   [](const SourceNode& node) { return bare_name(node.name); });
    return names.empty() ? "the file has none" : fmt::format("did you mean '{}'?", nearest(name, names));
}

void name_joints_uniquely(SourceScene& scene) {
    // Bones have the first claim to a name, so that it means the same in a character and in a file of clips.
    enum Rank { Bone, Joint, MeshJoint, WithCurve, Other };
    const std::vector<bool> with_curves = nodes_with_curves(scene);
    const std::vector<bool> joints = set_joints(scene);
    const std::vector<bool> of_skins = skin_joints(scene);
    std::vector<std::pair<Rank, std::size_t>> order;
    UniqueNames all_names;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const Rank of_joint = scene.nodes[node].mesh != no_index ? MeshJoint : of_skins[node] ? Bone : Joint;
        order.emplace_back(joints[node] || of_skins[node] ? of_joint : with_curves[node] ? WithCurve : Other, node);
        all_names.reserve(scene.nodes[node].name);
    }
    std::sort(order.begin(), order.end());
    UniqueNames joint_names;
    for (const auto& [rank, node] : order) {
        std::string& name = scene.nodes[node].name;
        if (joint_names.taken(name)) {
            name = all_names.claim(name);
        } else if (rank != Other) {
            joint_names.reserve(name);
        }
    }
    for (SourceClip& clip : scene.clips) {
        for (SourceCurve& curve : clip.curves) {
            curve.node_name = curve.node == no_index ? curve.node_name : scene.nodes[curve.node].name;
        }
    }
}

} // namespace kiln::pipeline
