#include "binding/anchors.hpp"

#include <algorithm>

namespace kiln::detail {
namespace {

void add_anchor(const Rig& model, std::int32_t node, std::int32_t holder, bool turns, Retargeting& how) {
    const glm::quat back = glm::conjugate(model.rotation(holder));
    how.anchors.push_back({static_cast<std::uint32_t>(node), static_cast<std::uint32_t>(holder),
                           back * model.offset(holder, node) / model.unit(holder),
                           turns ? std::optional(back * model.rotation(node)) : std::nullopt});
    how.node_count = std::max(how.node_count, static_cast<std::size_t>(std::max(node, holder)) + 1);
}

void anchor_limbs(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones, Retargeting& how) {
    const Humanoid& body = *pairing.body;
    for (std::size_t limb = 0; limb < body.limbs.size(); ++limb) {
        for (std::size_t place = 0; place < body.limbs[limb].size(); ++place) {
            const std::int32_t node = body.limbs[limb][place];
            const std::int32_t holder = body.above(limb, place);
            // The same skeleton's clips place such a node themselves.
            if (node != no_joint && !model.is_under(node, holder) &&
                (!bones.are_alike || set.is_under(pairing.joints[node], pairing.joints[holder]))) {
                add_anchor(model, node, holder, false, how);
            }
        }
    }
}

/// A control rig has a copy of each bone in the same place. So a stranded node follows the part of the body that it or
/// an ancestor lies on, or else the nearest part.
void anchor_stranded(const Rig& model, const Pairing& pairing, Retargeting& how) {
    const Humanoid& body = *pairing.body;
    std::vector<std::int32_t> parts = {body.hips};
    parts.insert(parts.end(), body.spine.begin(), body.spine.end());
    parts.insert(parts.end(), body.neck.begin(), body.neck.end());
    for (const Humanoid::Limb& limb : body.limbs) {
        std::ranges::remove_copy(limb, std::back_inserter(parts), no_joint);
    }
    const auto distance = [&model](std::int32_t from, std::int32_t to) { return glm::length(model.offset(from, to)); };
    const auto nearest = [&](std::int32_t node) {
        return std::ranges::min(parts, {}, [&](std::int32_t part) { return distance(part, node); });
    };
    const float slack = 0.02F * distance(body.limbs[2][Humanoid::Upper], body.limbs[2][Humanoid::Lower]);
    std::vector<bool> has_paired_below(model.size() + 1);
    for (std::int32_t node = model.size(); node-- > 0;) {
        if (pairing.joints[node] != no_joint || has_paired_below[node + 1]) {
            has_paired_below[model.parent(node) + 1] = true;
        }
    }
    // For each node that nothing moves so far, the lowest node from it up that lies on a part, and the node to anchor.
    std::vector<std::int32_t> copies(model.size() + 1, no_joint);
    std::vector<std::int32_t> tops(model.size() + 1, no_joint);
    std::vector<bool> is_carried(model.size() + 1);
    std::vector<std::int32_t> anchored;
    for (std::int32_t node = 0; node < model.size(); ++node) {
        const std::int32_t above = model.parent(node) + 1;
        if (node != body.hips && model.is_under(body.hips, node)) {
            continue;
        }
        is_carried[node + 1] = is_carried[above] || pairing.joints[node] != no_joint;
        if (is_carried[node + 1]) {
            continue;
        }
        const bool is_copy = distance(nearest(node), node) <= slack;
        copies[node + 1] = is_copy ? node : copies[above];
        const bool starts = is_copy || tops[above] == no_joint || copies[node + 1] == no_joint;
        tops[node + 1] = has_paired_below[node + 1] ? no_joint : starts ? node : tops[above];
        if (model.is_skinned(node) && tops[node + 1] != no_joint) {
            anchored.push_back(tops[node + 1]);
            is_carried[node + 1] = true;
        }
    }
    std::ranges::sort(anchored);
    anchored.erase(std::unique(anchored.begin(), anchored.end()), anchored.end());
    for (const std::int32_t node : anchored) {
        add_anchor(model, node, nearest(copies[node + 1] == no_joint ? node : copies[node + 1]), true, how);
    }
}

} // namespace

void add_anchors(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones, Retargeting& how) {
    anchor_limbs(model, set, pairing, bones, how);
    anchor_stranded(model, pairing, how);
    const std::span<const std::int32_t> parents =
        model.skeleton().parents.first(how.anchors.empty() ? 0 : how.node_count);
    how.parents.assign(parents.begin(), parents.end());
}

} // namespace kiln::detail
