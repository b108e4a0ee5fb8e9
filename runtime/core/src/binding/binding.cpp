#include "kiln/binding.hpp"

#include <algorithm>
#include <unordered_map>

#include <glm/gtc/quaternion.hpp>

#include "animation/name_lists.hpp"
#include "base/preconditions.hpp"
#include "format/components.hpp"
#include "kernels.hpp"

namespace kiln {
namespace {

/// Pairs those that are still single, by the form of their names.
template <class Form>
void pair_by(const Model& model, const AnimationSet& set, Form form, std::vector<std::int32_t>& nodes,
             std::vector<std::int32_t>& joints) {
    std::unordered_map<std::string_view, std::int32_t> single;
    for (std::size_t node = 0; node < joints.size(); ++node) {
        if (joints[node] < 0) {
            single.emplace(form(model.node_name(node)), static_cast<std::int32_t>(node));
        }
    }
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        if (const auto found = single.find(form(set.joint_name(joint))); nodes[joint] < 0 && found != single.end()) {
            nodes[joint] = found->second;
            joints[found->second] = static_cast<std::int32_t>(joint);
            single.erase(found);
        }
    }
}

std::vector<glm::mat4> rest_matrices(std::span<const std::int32_t> parents, std::span<const Transform> rest) {
    std::vector<glm::mat4> matrices(parents.size());
    portable_kernels.model_matrices(parents, rest, matrices);
    return matrices;
}

/// From the top, along the branch with the most joints, to the first that is off the ground.
std::vector<std::int32_t> nodes_to_hips(const Model& model, std::span<const std::int32_t> joints,
                                        std::span<const glm::mat4> matrices) {
    constexpr float ground_share = 0.1F;
    const float ground = model.bounds().min.y + ground_share * model.bounds().size().y;
    // By node plus one, so that the top has a place.
    std::vector<std::size_t> weights(joints.size() + 1);
    std::vector<std::int32_t> heaviest(joints.size() + 1, -1);
    for (auto node = static_cast<std::int32_t>(joints.size()); node-- > 0;) {
        const std::size_t weight = weights[node + 1] += joints[node] >= 0 ? 1 : 0;
        const std::int32_t parent = model.parents()[node];
        weights[parent + 1] += weight;
        if (std::int32_t& best = heaviest[parent + 1]; weight > 0 && (best < 0 || weight >= weights[best + 1])) {
            best = node;
        }
    }
    std::vector<std::int32_t> chain;
    for (std::int32_t node = heaviest[0]; node >= 0;
         node = matrices[node][3].y > ground && joints[node] >= 0 ? -1 : heaviest[node + 1]) {
        chain.push_back(node);
    }
    return chain;
}

/// By the bones' lengths from the hips to the lowest joint under them, which do not depend on how the set was posed.
void find_root_scale(const Model& model, const AnimationSet& set, std::span<const std::int32_t> joints,
                     Binding& binding) {
    const std::vector<glm::mat4> own = rest_matrices(model.parents(), model.rest_pose());
    const std::vector<glm::mat4> theirs = rest_matrices(set.parents(), set.rest_pose());
    const std::vector<std::int32_t> chain = nodes_to_hips(model, joints, own);
    for (const std::int32_t node : chain) {
        if (joints[node] >= 0) {
            binding.roots.push_back(joints[node]);
        }
    }
    const std::int32_t hips = chain.back();
    std::vector<bool> under(joints.size());
    std::int32_t foot = -1;
    for (std::int32_t node = hips + 1; node < std::ssize(joints); ++node) {
        const std::int32_t parent = model.parents()[node];
        under[node] = joints[node] >= 0 && parent >= 0 && (parent == hips || under[parent]);
        foot = under[node] && (foot < 0 || own[node][3].y < own[foot][3].y) ? node : foot;
    }
    glm::vec2 lengths(0.0F);
    for (std::int32_t node = foot; node >= 0 && node != hips; node = model.parents()[node]) {
        const std::int32_t parent = model.parents()[node];
        // The first bone goes mostly sideways, unless it is the only one.
        if (parent != hips || node == foot) {
            lengths += glm::vec2(glm::distance(own[node][3], own[parent][3]),
                                 glm::distance(theirs[joints[node]][3], theirs[joints[parent]][3]));
        }
    }
    // A set need not have joints that never move.
    if (foot < 0 || own[foot][3].y >= own[hips][3].y) {
        lengths = {own[hips][3].y, joints[hips] < 0 ? 0.0F : theirs[joints[hips]][3].y};
    }
    const auto scale_above = [](std::span<const glm::mat4> matrices, std::int32_t parent) {
        return parent < 0 ? 1.0F : glm::length(matrices[parent][1]);
    };
    if (lengths.x > 0.0F && lengths.y > 0.0F && joints[hips] >= 0) {
        binding.travel_scale = lengths.x / lengths.y;
        const float own_scale = scale_above(own, model.parents()[hips]);
        binding.root_scale = own_scale > 0.0F
                                 ? binding.travel_scale * scale_above(theirs, set.parents()[joints[hips]]) / own_scale
                                 : 1.0F;
    }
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

Result<Binding> bind(const Model& model, const AnimationSet& set, Retarget retarget) {
    Binding binding{.nodes = std::vector<std::int32_t>(set.joint_count(), -1), .retarget = retarget};
    std::vector<std::int32_t> joints(model.node_count(), -1);
    pair_by(model, set, [](std::string_view name) { return name; }, binding.nodes, joints);
    pair_by(model, set, bare_name, binding.nodes, joints);
    if (std::all_of(binding.nodes.begin(), binding.nodes.end(), [](std::int32_t node) { return node < 0; })) {
        constexpr std::size_t shown = 5;
        const std::string set_names =
            first_names(set.joint_count(), [&](std::size_t at) { return set.joint_name(at); }, shown);
        const std::string model_names =
            first_names(model.node_count(), [&](std::size_t at) { return model.node_name(at); }, shown);
        return tl::unexpected(Error{
            ErrorCode::Mismatch, set.file().name(),
            "none of its joints (" + set_names + ") is a node of " + model.file().name() + " (" + model_names + ")"});
    }
    if (retarget == Retarget::Rotations) {
        find_root_scale(model, set, joints, binding);
        return binding;
    }
    for (std::size_t joint = 0; joint < set.joint_count(); ++joint) {
        const std::int32_t parent = set.parents()[joint];
        if (binding.nodes[joint] >= 0 && parent >= 0 && binding.nodes[parent] < 0 &&
            set.joint_name(parent).ends_with(format::helper_suffix)) {
            binding.folded_helpers.emplace_back(parent, joint);
        }
    }
    return binding;
}

void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose) {
    std::int32_t last_node = -1;
    for (const std::int32_t node : binding.nodes) {
        last_node = std::max(last_node, node);
    }
    if (!KILN_EXPECTS(set_pose.size() >= binding.nodes.size()) || !KILN_EXPECTS(std::ssize(model_pose) > last_node)) {
        return;
    }
    for (std::size_t joint = 0; joint < binding.nodes.size(); ++joint) {
        if (const std::int32_t node = binding.nodes[joint]; node >= 0 && binding.retarget == Retarget::Off) {
            model_pose[node] = set_pose[joint];
        } else if (node >= 0) {
            model_pose[node].rotation = set_pose[joint].rotation;
        }
    }
    for (const std::int32_t joint : binding.roots) {
        model_pose[binding.nodes[joint]].translation = set_pose[joint].translation * binding.root_scale;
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
