#include <algorithm>
#include <cmath>

#include "binding/anchors.hpp"
#include "binding/bone_axes.hpp"
#include "format/components.hpp"

namespace kiln::detail {
namespace {

bool is_helper(const Rig& rig, std::int32_t joint) {
    return joint != no_joint && rig.skeleton().names[joint].ends_with(format::helper_suffix);
}

void fold_helpers(const Rig& set, Binding& binding) {
    for (std::int32_t joint = 0; joint < set.size(); ++joint) {
        const std::int32_t parent = set.parent(joint);
        if (binding.nodes[joint] >= 0 && is_helper(set, parent) && binding.nodes[parent] < 0) {
            binding.folded_helpers.emplace_back(parent, joint);
        }
    }
}

/// Returns the highest paired node above the hips, or the hips.
std::int32_t top_of(const Pairing& pairing) {
    std::int32_t top = pairing.hips;
    while (pairing.paired_above[top] != no_joint) {
        top = pairing.paired_above[top];
    }
    return top;
}

/// Takes a mirror out of the nodes above a model's skin, so that the skeleton can be compared with others. Returns
/// that mirror, in model space.
glm::mat3 take_out_mirror(const Skeleton& model, const Skeleton& set, std::vector<Transform>& rest) {
    const auto first = std::ranges::find(model.is_skinned, true);
    glm::mat3 mirror(1.0F);
    for (std::int32_t node = first == model.is_skinned.end() ? no_joint
                                                             : model.parents[first - model.is_skinned.begin()];
         node != no_joint; node = model.parents[node]) {
        auto& [translation, rotation, scale] = rest[node];
        mirror = glm::mat3_cast(rotation) * mirror * glm::mat3_cast(glm::conjugate(rotation));
        if (scale.x * scale.y * scale.z < 0.0F && std::ranges::count(set.names, model.names[node]) == 0) {
            const glm::mat3 flip(-1, 0, 0, 0, 1, 0, 0, 0, 1);
            const glm::mat3 axes = glm::mat3_cast(rotation);
            const glm::vec3 signs = glm::sign(scale);
            rotation = glm::quat_cast(flip * glm::mat3(axes[0] * signs.x, axes[1] * signs.y, axes[2] * signs.z));
            scale = glm::abs(scale);
            mirror = mirror * flip;
        }
    }
    return glm::determinant(mirror) < 0.0F ? mirror : glm::mat3(1.0F);
}

class RetargetingMaker {
public:
    RetargetingMaker(const Rig& model, const Rig& set, const Pairing& pairing)
        : model_(model),
          set_(set),
          pairing_(pairing),
          bones_(compare_bones(model, set, pairing)),
          changes_(find_axis_changes(model, set, pairing, bones_)),
          top_(top_of(pairing)) {
        find_placement();
        for (std::int32_t node = pairing.paired_above[pairing.hips]; node != no_joint;
             node = pairing.paired_above[node]) {
            changes_[node] = glm::conjugate(placement_ * set.rotation(pairing.joints[node])) * model.rotation(node);
        }
    }

    [[nodiscard]] float scale() const { return bones_.scale; }
    [[nodiscard]] glm::quat placement() const { return placement_; }

    /// Returns whether copying the transforms gives the right pose.
    [[nodiscard]] bool agrees() const {
        bool same = bones_.local_scale > 0.5F && bones_.local_scale < 2.0F && (is_placed_ || !pairing_.is_whole);
        for (std::int32_t node = 0; node < model_.size() && same; ++node) {
            const std::int32_t joint = pairing_.joints[node];
            if (joint == no_joint) {
                continue;
            }
            // A root may be saved facing anywhere.
            const glm::quat turn = set_.rotation(joint) * changes_[node] * glm::conjugate(set_.rotation(joint));
            same = node != pairing_.hips && is_root(node) ? (turn * world_up).y > cosine_45
                                                          : cosine_between(changes_[node], no_turn) > cosine_2;
            same = same && !(is_root(node) && is_resized(node));
            const std::int32_t above = pairing_.paired_above[node];
            same = same && (above == no_joint || (plain_parent(model_, pairing_.joints, node) == above &&
                                                  plain_parent(set_, pairing_.nodes, joint) == pairing_.joints[above]));
        }
        return same && !(pairing_.is_whole && moves_above(pairing_.joints[top_]));
    }

    [[nodiscard]] Retargeting make(bool rotations_only) const {
        Retargeting how;
        for (std::int32_t node = 0; node < model_.size(); ++node) {
            if (pairing_.joints[node] != no_joint) {
                add_node(node, rotations_only, how);
                how.node_count = static_cast<std::size_t>(node) + 1;
            }
        }
        if (pairing_.body) {
            add_spreads(pairing_.body->spine, how);
            add_spreads(pairing_.body->neck, how);
            add_anchors(model_, set_, pairing_, bones_, how);
        }
        return how;
    }

private:
    [[nodiscard]] bool is_root(std::int32_t node) const { return model_.is_under(pairing_.hips, node); }

    /// Skips a helper that the other side lacks.
    static std::int32_t plain_parent(const Rig& rig, std::span<const std::int32_t> partners, std::int32_t joint) {
        const std::int32_t parent = rig.parent(joint);
        return is_helper(rig, parent) && partners[parent] == no_joint ? rig.parent(parent) : parent;
    }

    /// Returns whether a node has another scale than its joint has at rest and in all clips.
    [[nodiscard]] bool is_resized(std::int32_t node) const {
        const Skeleton& skeleton = set_.skeleton();
        const glm::vec3 own = model_.skeleton().rest[node].scale;
        const glm::vec3 theirs = skeleton.rest[pairing_.joints[node]].scale;
        bool is_still = true;
        for (std::size_t at = pairing_.joints[node]; at < skeleton.poses.size(); at += skeleton.rest.size()) {
            is_still = is_still && glm::distance(skeleton.poses[at].scale, theirs) <= 0.01F * glm::length(theirs);
        }
        return is_still && glm::distance(own, theirs) > 0.02F * glm::length(theirs);
    }

    /// Returns whether the clips move a joint away from its place at rest.
    [[nodiscard]] bool slides(std::int32_t joint) const {
        const Skeleton& skeleton = set_.skeleton();
        const float unit = set_.unit(set_.parent(joint));
        for (std::size_t at = joint; at < skeleton.poses.size(); at += skeleton.rest.size()) {
            if (glm::distance(skeleton.poses[at].translation, skeleton.rest[joint].translation) * unit > 0.002F) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool moves_above(std::int32_t joint) const {
        const Skeleton& skeleton = set_.skeleton();
        for (std::int32_t above = set_.parent(joint); above != no_joint; above = set_.parent(above)) {
            for (std::size_t at = above; at < skeleton.poses.size(); at += skeleton.rest.size()) {
                if (slides(above) ||
                    cosine_between(skeleton.poses[at].rotation, skeleton.rest[above].rotation) < cosine_2) {
                    return true;
                }
            }
        }
        return false;
    }

    /// The unpaired nodes above the skeleton either place it in its model, or only undo what an exporter did to the
    /// nodes below. Whichever explains the rest pose better is taken.
    void find_placement() {
        const std::int32_t above = set_.parent(pairing_.joints[top_]);
        const glm::quat outer = model_.rotation(model_.parent(top_)) * glm::conjugate(set_.rotation(above));
        const glm::quat hips = set_.rotation(pairing_.joints[pairing_.hips]) * changes_[pairing_.hips];
        const glm::quat own = model_.rotation(pairing_.hips);
        const glm::vec3 shift = model_.position(model_.parent(top_)) - bones_.scale * (outer * set_.position(above));
        const auto miss = [&](const glm::vec3& position) {
            return std::abs(model_.position(pairing_.hips).y - position.y);
        };
        const glm::vec3 theirs = bones_.scale * set_.position(pairing_.joints[pairing_.hips]);
        const float slack = 0.2F * glm::length(theirs) + 1e-3F;
        is_placed_ = cosine_between(outer * hips, own) >= cosine_between(hips, own) - 0.01F &&
                     miss(outer * theirs + shift) <= miss(theirs) + slack;
        placement_ = !pairing_.is_whole ? own * glm::conjugate(hips) : is_placed_ ? outer : no_turn;
        origin_ = is_placed_ ? shift : glm::vec3(0.0F);
    }

    /// Returns what must be added to the scaled height of the set's hips for the model's feet to meet the ground.
    [[nodiscard]] float hips_lift() const {
        if (!pairing_.body || bones_.are_alike) {
            return 0.0F;
        }
        // How far the hips are above the thighs, plus how far the ankles are above the ground.
        const auto beside_the_leg = [this](const Rig& rig, const auto& joint_of) {
            const auto& limbs = pairing_.body->limbs;
            const auto at = [&](std::size_t limb, std::size_t place) {
                return rig.position(joint_of(limbs[limb][place]));
            };
            const glm::vec3 thighs = (at(2, Humanoid::Upper) + at(3, Humanoid::Upper)) / 2.0F;
            const glm::vec3 up = (at(0, Humanoid::Upper) + at(1, Humanoid::Upper)) / 2.0F - thighs;
            const glm::vec3 hips = rig.position(joint_of(pairing_.hips)) - thighs;
            const bool has_feet = limbs[2][Humanoid::End] != no_joint && limbs[3][Humanoid::End] != no_joint;
            const float ankle = has_feet ? std::min(at(2, Humanoid::End).y, at(3, Humanoid::End).y) : -1.0F;
            const float most = glm::distance(at(2, Humanoid::Upper), at(2, Humanoid::Lower));
            return glm::vec2(glm::length(hips) * cosine_between(hips, up),
                             ankle >= 0.0F && ankle < most ? ankle : -1.0F);
        };
        const glm::vec2 own = beside_the_leg(model_, [](std::int32_t node) { return node; });
        const glm::vec2 theirs = beside_the_leg(set_, [this](std::int32_t node) { return pairing_.joints[node]; });
        const glm::vec2 lift = own - bones_.scale * theirs;
        return lift.x + (own.y >= 0.0F && theirs.y >= 0.0F ? lift.y : 0.0F);
    }

    void add_node(std::int32_t node, bool rotations_only, Retargeting& how) const {
        const std::int32_t joint = pairing_.joints[node];
        const std::int32_t parent = model_.parent(node);
        const std::int32_t above = pairing_.paired_above[node];
        const std::int32_t start = above == no_joint ? no_joint : pairing_.joints[above];
        const std::int32_t common = set_.common_ancestor(start, joint);
        const auto below_common = [&](std::int32_t end) {
            const std::vector<std::int32_t> chain = set_.chain(common, end);
            return std::vector<std::uint32_t>(chain.begin(), chain.end());
        };
        Retargeting::Detour detour{{}, below_common(start), below_common(joint)};
        const bool is_plain = detour.up.empty() && detour.down.size() == 1;
        const Transform theirs = way_of(detour, set_.skeleton().rest);
        const Transform& own = model_.skeleton().rest[node];

        // From the axes of the joint where the way starts to those of the node's parent.
        const glm::quat to_parent = glm::conjugate(model_.rotation(parent));
        const glm::quat before = above == no_joint
                                     ? to_parent * placement_
                                     : to_parent * model_.rotation(above) * glm::conjugate(changes_[above]);
        glm::mat3 move = glm::mat3_cast(before) * (bones_.scale * set_.unit(start) / model_.unit(parent));
        glm::vec3 shift(0.0F);
        if (is_root(node) && pairing_.is_whole) {
            const glm::vec3 from = above == no_joint ? origin_ : model_.position(above);
            const glm::vec3 lift = world_up * (node == pairing_.hips ? hips_lift() : 0.0F);
            shift = to_parent * (from + lift - model_.position(parent)) / model_.unit(parent);
        } else if (rotations_only || !is_plain) {
            move = glm::mat3(0.0F);
            shift = own.translation;
        } else if (!bones_.are_alike || parent != above || !slides(joint)) {
            shift = own.translation - move * theirs.translation;
        }

        JointMap& map = detour.map;
        const glm::mat3 axes = glm::mat3_cast(changes_[node]);
        for (int column = 0; column < 4; ++column) {
            const glm::vec4 unit = glm::mat4(1.0F)[column];
            const glm::quat turn = before * glm::quat(unit.w, unit.x, unit.y, unit.z) * changes_[node];
            map.columns[column] = {glm::vec4(column < 3 ? move[column] : shift, 0.0F),
                                   {turn.x, turn.y, turn.z, turn.w}};
        }
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 sizes = glm::abs(axes[axis]);
            const int source = sizes.x >= std::max(sizes.y, sizes.z) ? 0 : sizes.y >= sizes.z ? 1 : 2;
            const float factor = own.scale[axis] / theirs.scale[source];
            map.scale_axes[axis + 1] = source + 1;
            map.scale_factors[axis + 1] = rotations_only ? 0.0F : std::isnormal(factor) ? factor : 1.0F;
            map.scale_offsets[axis + 1] = rotations_only ? own.scale[axis] : 0.0F;
        }
        map.node = static_cast<std::uint32_t>(node);
        map.joint = is_plain ? static_cast<std::uint32_t>(joint) : 0;
        is_plain ? how.maps.push_back(map) : how.detours.push_back(std::move(detour));
    }

    /// A node that also carries a limb stays at rest, since that limb's rotation counts on it.
    void add_spreads(std::span<const std::int32_t> chain, Retargeting& how) const {
        Retargeting::Spread spread;
        for (const std::int32_t node : chain) {
            spread.emplace_back(node, model_.skeleton().rest[node].rotation);
            const auto carries = [&](std::int32_t other) {
                return other != no_joint && model_.is_under(other, node) &&
                       pairing_.paired_above[other] == pairing_.paired_above[node];
            };
            if (pairing_.joints[node] != no_joint && spread.size() > 1) {
                how.spreads.push_back(spread);
            }
            if (pairing_.joints[node] != no_joint || std::ranges::count_if(pairing_.nodes, carries) > 1) {
                spread.clear();
            }
        }
    }

    const Rig& model_;
    const Rig& set_;
    const Pairing& pairing_;
    Bones bones_;
    std::vector<glm::quat> changes_;
    std::int32_t top_;
    /// Where the set's space is in the model's.
    glm::quat placement_ = no_turn;
    glm::vec3 origin_{0.0F};
    bool is_placed_ = true;
};

} // namespace

Result<Binding> bind_skeletons(const Skeleton& model, const Skeleton& set, Retarget retarget,
                               std::span<const JointPair> joint_map) {
    std::vector<Transform> rest(model.rest.begin(), model.rest.end());
    const glm::mat3 mirror = take_out_mirror(model, set, rest);
    const Rig own(model, rest);
    const Rig theirs(set, set.rest);
    return pair_joints(own, theirs, joint_map, retarget == Retarget::Off).map([&](const Pairing& pairing) {
        Binding binding{.nodes = pairing.nodes};
        const bool has_skin = std::ranges::count(model.is_skinned, true) > 0;
        const auto is_skinned = [&own](std::int32_t node) { return own.is_skinned(node); };
        // A set for an arm has no node above which the skin has none.
        const bool carries =
            pairing.is_whole || std::ranges::none_of(own.chain(no_joint, own.parent(pairing.hips)), is_skinned);
        binding.body = carries ? pairing.hips : no_joint;
        // The parts of a door or a crane have no bones whose axes could be compared.
        if (retarget != Retarget::Off && (retarget != Retarget::Auto || has_skin || pairing.body)) {
            const RetargetingMaker maker(own, theirs, pairing);
            if (retarget != Retarget::Auto || !maker.agrees()) {
                binding.retargeting = std::make_shared<const Retargeting>(maker.make(retarget == Retarget::Rotations));
                binding.travel_scale = maker.scale();
                binding.travel_axes = mirror * glm::mat3_cast(maker.placement());
                return binding;
            }
        }
        // The copied transforms are under the model's own nodes, which may turn and scale them.
        const std::int32_t over_node = own.parent(top_of(pairing));
        const std::int32_t over_joint = theirs.parent(pairing.joints[top_of(pairing)]);
        binding.travel_scale = own.unit(over_node) / theirs.unit(over_joint);
        binding.travel_axes =
            mirror * glm::mat3_cast(own.rotation(over_node) * glm::conjugate(theirs.rotation(over_joint)));
        fold_helpers(theirs, binding);
        return binding;
    });
}

} // namespace kiln::detail
