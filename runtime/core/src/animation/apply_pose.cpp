#include <algorithm>
#include <cmath>

#include "base/preconditions.hpp"
#include "kiln/pose.hpp"
#include "retargeting.hpp"

namespace kiln {
namespace detail {
namespace {

void copy_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose) {
    const std::span<const std::int32_t> nodes = binding.nodes;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        if (nodes[joint] >= 0) {
            model_pose[nodes[joint]] = set_pose[joint];
        }
    }
    for (const auto& [helper, joint] : binding.folded_helpers) {
        const glm::vec3& scale = set_pose[helper].scale;
        Transform& transform = model_pose[nodes[joint]];
        const glm::mat3 axes = glm::mat3_cast(transform.rotation);
        transform.translation *= scale;
        transform.scale *=
            glm::vec3(glm::length(axes[0] * scale), glm::length(axes[1] * scale), glm::length(axes[2] * scale));
    }
}

void share_bend(const Retargeting::Spread& spread, std::span<Transform> pose) {
    glm::quat rest(1.0F, 0.0F, 0.0F, 0.0F);
    for (const auto& [node, rotation] : std::span(spread).first(spread.size() - 1)) {
        rest *= rotation;
    }
    glm::quat whole = rest * pose[spread.back().first].rotation;
    rest *= spread.back().second;
    auto left = static_cast<float>(spread.size());
    for (const auto& [node, rotation] : spread) {
        const glm::quat bend = whole * glm::conjugate(rest);
        const glm::quat part = (bend.w < 0.0F ? -bend : bend) + glm::quat(--left, 0.0F, 0.0F, 0.0F);
        pose[node].rotation = glm::normalize(part) * rotation;
        whole = glm::conjugate(pose[node].rotation) * whole;
        rest = glm::conjugate(rotation) * rest;
    }
}

} // namespace

Transform way_of(const Retargeting::Detour& detour, std::span<const Transform> pose) {
    Transform way = detour.down.empty() ? Transform() : pose[detour.down.front()];
    for (std::size_t step = 1; step < detour.down.size(); ++step) {
        const Transform& inner = pose[detour.down[step]];
        way = {way.translation + way.rotation * (way.scale * inner.translation), way.rotation * inner.rotation,
               way.scale * inner.scale};
    }
    for (const std::uint32_t joint : detour.up) {
        const glm::quat back = glm::conjugate(pose[joint].rotation);
        const glm::vec3 scale =
            glm::mix(pose[joint].scale, glm::vec3(1.0F), glm::equal(pose[joint].scale, glm::vec3(0.0F)));
        way = {back * (way.translation - pose[joint].translation) / scale, back * way.rotation, way.scale / scale};
    }
    return way;
}

void apply_pose(const Kernels& kernels, const Binding& binding, std::span<const Transform> set_pose,
                std::span<Transform> model_pose) {
    if (binding.is_direct()) {
        copy_pose(binding, set_pose, model_pose);
        return;
    }
    const Retargeting& how = *binding.retargeting;
    kernels.map_joints(how.maps, set_pose.data(), model_pose.data());
    for (const Retargeting::Detour& detour : how.detours) {
        const Transform way = way_of(detour, set_pose);
        kernels.map_joints({&detour.map, 1}, &way, model_pose.data());
    }
    for (const Retargeting::Spread& spread : how.spreads) {
        share_bend(spread, model_pose);
    }
    const auto rotation_of = [&](std::uint32_t node) {
        glm::quat rotation = model_pose[node].rotation;
        for (std::int32_t above = how.parents[node]; above >= 0; above = how.parents[above]) {
            rotation = model_pose[above].rotation * rotation;
        }
        return rotation;
    };
    for (const Retargeting::Anchor& anchor : how.anchors) {
        const glm::quat own = model_pose[anchor.node].rotation;
        const glm::quat turn = anchor.rotation ? rotation_of(anchor.limb) * *anchor.rotation : own;
        place_node(how.parents, model_pose, anchor.node,
                   node_matrix(how.parents, model_pose, anchor.limb) * glm::vec4(anchor.position, 1.0F), turn);
        model_pose[anchor.node].rotation = anchor.rotation ? model_pose[anchor.node].rotation : own;
    }
}

} // namespace detail

Transform Binding::to_model(const Transform& travel) const {
    const glm::quat& turn = travel.rotation;
    // In a mirror, things turn the other way.
    const glm::vec3 axis = travel_axes * glm::vec3(turn.x, turn.y, turn.z) * glm::determinant(travel_axes);
    return {travel_axes * travel.translation * travel_scale, {turn.w, axis}};
}

void apply_pose(const Binding& binding, std::span<const Transform> set_pose, std::span<Transform> model_pose) {
    std::int32_t last_node = binding.is_direct() ? -1 : static_cast<std::int32_t>(binding.retargeting->node_count) - 1;
    for (std::size_t joint = 0; binding.is_direct() && joint < binding.nodes.size(); ++joint) {
        last_node = std::max(last_node, binding.nodes[joint]);
    }
    if (KILN_EXPECTS(set_pose.size() >= binding.nodes.size()) && KILN_EXPECTS(std::ssize(model_pose) > last_node)) {
        detail::apply_pose(best_kernels(), binding, set_pose, model_pose);
    }
}

void apply_curves(const Binding& binding, std::span<const float> curve_values, std::span<float> shape_weights) {
    const auto has_weight = [&](const auto& pair) { return pair.second < shape_weights.size(); };
    if (KILN_EXPECTS(curve_values.size() >= binding.curve_nodes.size()) &&
        KILN_EXPECTS(std::ranges::all_of(binding.shapes, has_weight))) {
        for (const auto& [curve, shape] : binding.shapes) {
            shape_weights[shape] = std::isnan(curve_values[curve]) ? shape_weights[shape] : curve_values[curve];
        }
    }
}

} // namespace kiln
