#include "kiln/binding.hpp"

#include <algorithm>
#include <unordered_map>

#include <glm/gtc/quaternion.hpp>

namespace kiln {
namespace {

template <class NameOf>
std::string first_names(std::size_t count, NameOf name_of) {
    constexpr std::size_t shown = 5;
    std::string names;
    for (std::size_t index = 0; index < std::min(count, shown); ++index) {
        names.append(index == 0 ? "'" : ", '").append(name_of(index)).append("'");
    }
    return count > shown ? names + ", ..." : names;
}

} // namespace

Result<Binding> bind(const Model& model, const AnimationSet& set) {
    std::unordered_map<std::string_view, std::int32_t> nodes_by_name;
    for (std::size_t node = 0; node < model.node_count(); ++node) {
        nodes_by_name.emplace(model.node_name(node), static_cast<std::int32_t>(node));
    }
    Binding binding;
    for (std::size_t joint = 0; joint < set.joint_count(); ++joint) {
        const auto found = nodes_by_name.find(set.joint_name(joint));
        binding.nodes.push_back(found == nodes_by_name.end() ? -1 : found->second);
        const std::int32_t parent = set.parents()[joint];
        if (binding.nodes.back() >= 0 && parent >= 0 && binding.nodes[parent] < 0 &&
            set.joint_name(parent).ends_with("#helper")) {
            binding.folded_helpers.emplace_back(parent, joint);
        }
    }
    if (std::all_of(binding.nodes.begin(), binding.nodes.end(), [](std::int32_t node) { return node < 0; })) {
        const std::string joints = first_names(set.joint_count(), [&](std::size_t at) { return set.joint_name(at); });
        const std::string nodes = first_names(model.node_count(), [&](std::size_t at) { return model.node_name(at); });
        return tl::unexpected(
            Error{ErrorCode::Mismatch, set.file().name(),
                  "none of its joints (" + joints + ") is a node of " + model.file().name() + " (" + nodes + ")"});
    }
    return binding;
}

void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose) {
    for (std::size_t joint = 0; joint < binding.nodes.size(); ++joint) {
        if (binding.nodes[joint] >= 0) {
            model_pose[binding.nodes[joint]] = set_pose[joint];
        }
    }
    for (const auto& [helper, joint] : binding.folded_helpers) {
        const glm::vec3& scale = set_pose[helper].scale;
        Transform& transform = model_pose[binding.nodes[joint]];
        const glm::mat3 axes = glm::mat3_cast(transform.rotation);
        transform.translation *= scale;
        transform.scale *=
            glm::vec3(glm::length(axes[0] * scale), glm::length(axes[1] * scale), glm::length(axes[2] * scale));
    }
}

} // namespace kiln
