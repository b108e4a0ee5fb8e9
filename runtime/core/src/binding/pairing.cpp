#include "binding/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "animation/name_lists.hpp"
#include "binding/joint_names.hpp"

namespace kiln::detail {
namespace {

/// Marks a joint or a node that is to stay unpaired.
constexpr std::int32_t barred = -2;

using Joints = std::vector<std::int32_t>;

class Pairer {
public:
    Pairer(const Rig& model, const Rig& set)
        : model_(model), set_(set), nodes_(set.size(), no_joint), joints_(model.size(), no_joint) {}

    [[nodiscard]] Joints& nodes() { return nodes_; }
    [[nodiscard]] Joints& joints() { return joints_; }

    /// A map may serve many sets, so its joints need not all be in this one.
    [[nodiscard]] Result<void> pair_by_map(std::span<const JointPair> joint_map) {
        for (const JointPair& entry : joint_map) {
            const std::int32_t joint = find(set_, entry.joint);
            const std::int32_t node = find(model_, entry.node);
            if (node == no_joint && !entry.node.empty()) {
                const std::vector<std::string_view>& names = model_.skeleton().names;
                return lacks(model_.skeleton().file, "node", entry.node, names.size(),
                             [&names](std::size_t index) { return names[index]; });
            }
            if (joint != no_joint && entry.node.empty() && nodes_[joint] == no_joint) {
                nodes_[joint] = barred;
            }
            pair(entry.node.empty() ? no_joint : node, joint);
        }
        return {};
    }

    void pair_by_names(bool ignores_case) {
        for (int form = 0; form < (ignores_case ? 3 : 2); ++form) {
            const auto name_in = [form](const Rig& rig, std::int32_t joint) {
                const std::string_view name = rig.skeleton().names[joint];
                return form == 2 ? lower_case(bare_name(name)) : std::string(form == 1 ? bare_name(name) : name);
            };
            std::map<std::string, std::int32_t> single;
            for (std::int32_t joint = 0; joint < set_.size(); ++joint) {
                if (nodes_[joint] == no_joint) {
                    single.emplace(name_in(set_, joint), joint);
                }
            }
            for (std::int32_t node = 0; node < model_.size() && !single.empty(); ++node) {
                const auto found = single.find(name_in(model_, node));
                pair(node, found == single.end() ? no_joint : found->second);
            }
        }
    }

    /// With `is_strict`, what is left of the spines and necks stays unpaired, whatever its names.
    void pair_by_parts(const Humanoid& own, const Humanoid& theirs, bool is_strict) {
        pair(own.hips, theirs.hips);
        for (std::size_t limb = 0; limb < own.limbs.size(); ++limb) {
            for (std::size_t place = 0; place < own.limbs[limb].size(); ++place) {
                pair(own.limbs[limb][place], theirs.limbs[limb][place]);
            }
        }
        pair_chains(own.spine, theirs.spine, is_strict);
        pair_chains(own.neck, theirs.neck, is_strict);
        for (std::size_t arm = 0; arm < Humanoid::first_leg; ++arm) {
            for (int finger = 0; finger < 5; ++finger) {
                const Joints nodes = finger_chain(model_, own.limbs[arm][Humanoid::Lower], finger);
                const Joints joints = finger_chain(set_, theirs.limbs[arm][Humanoid::Lower], finger);
                for (std::size_t place = 0; place < std::min(nodes.size(), joints.size()); ++place) {
                    pair(nodes[place], joints[place]);
                }
            }
        }
    }

    /// Pairs children of paired joints whose bones have the same length at that scale, as in a renamed skeleton.
    void pair_by_lengths(float scale) {
        constexpr std::size_t most_children = 32;
        for (std::int32_t node = 0; node < model_.size(); ++node) {
            const std::int32_t parent = model_.parent(node);
            const std::int32_t above = parent == no_joint ? no_joint : joints_[parent];
            if (above < 0 || set_.children(above).size() > most_children) {
                continue;
            }
            const glm::vec3 bone = model_.offset(parent, node);
            std::int32_t best = no_joint;
            for (const std::int32_t joint : set_.children(above)) {
                const glm::vec3 other = scale * set_.offset(above, joint);
                if (nodes_[joint] == no_joint &&
                    std::abs(glm::length(other) - glm::length(bone)) < 0.01F * glm::length(bone) &&
                    (best == no_joint || glm::dot(other, bone) > scale * glm::dot(set_.offset(above, best), bone))) {
                    best = joint;
                }
            }
            pair(node, best);
        }
    }

private:
    static std::int32_t find(const Rig& rig, std::string_view name) {
        const std::vector<std::string_view>& names = rig.skeleton().names;
        auto found = std::find(names.begin(), names.end(), name);
        found = found != names.end() ? found : std::ranges::find(names, bare_name(name), bare_name);
        return found == names.end() ? no_joint : static_cast<std::int32_t>(found - names.begin());
    }

    static Joints finger_chain(const Rig& rig, std::int32_t forearm, int finger) {
        Joints chain;
        for (std::int32_t joint = forearm + 1; joint < rig.size(); ++joint) {
            const std::string_view name = rig.skeleton().names[joint];
            const JointName parsed = finger_of(name) == finger ? parse_joint_name(name) : JointName{"hand"};
            if (!parsed.word.ends_with("hand") && !parsed.word.ends_with("metacarpal") &&
                !parsed.word.starts_with("org") && !parsed.word.starts_with("mch") &&
                (chain.empty() ? rig.is_under(joint, forearm) : rig.parent(joint) == chain.back())) {
                chain.push_back(joint);
            }
        }
        return chain;
    }

    void pair(std::int32_t node, std::int32_t joint) {
        if (node != no_joint && joint != no_joint && joints_[node] == no_joint && nodes_[joint] == no_joint) {
            joints_[node] = joint;
            nodes_[joint] = node;
        }
    }

    /// The last of each go together, and the shorter chain's others are spread evenly over the longer.
    void pair_chains(const Joints& nodes, const Joints& joints, bool is_strict) {
        const std::size_t count = std::min(nodes.size(), joints.size());
        const bool is_started = std::ranges::any_of(nodes, [this](std::int32_t node) { return joints_[node] >= 0; });
        for (std::size_t step = 1; step <= count && (is_strict || !is_started); ++step) {
            pair(nodes[step * nodes.size() / count - 1], joints[step * joints.size() / count - 1]);
        }
        for (const std::int32_t node : is_strict ? nodes : Joints()) {
            joints_[node] = joints_[node] == no_joint ? barred : joints_[node];
        }
        for (const std::int32_t joint : is_strict ? joints : Joints()) {
            nodes_[joint] = nodes_[joint] == no_joint ? barred : nodes_[joint];
        }
    }

    const Rig& model_;
    const Rig& set_;
    Joints nodes_;
    Joints joints_;
};

/// Returns whether each long bone of the set has a node, and none of them is another long bone of the model.
bool names_agree(const Humanoid& own, const Humanoid& theirs, const Joints& nodes) {
    for (std::size_t index = 0; index < 8; ++index) {
        const std::int32_t node = nodes[theirs.limbs[index / 2][Humanoid::Upper + index % 2]];
        if (node == no_joint || node == own.limbs[index / 2][Humanoid::Lower - index % 2]) {
            return false;
        }
    }
    return true;
}

/// Returns whether at least half of the pairs have one name.
bool have_one_name(const Rig& model, const Rig& set, const Joints& nodes) {
    int balance = 0;
    for (std::int32_t joint = 0; joint < set.size(); ++joint) {
        if (const std::int32_t node = nodes[joint]; node != no_joint) {
            balance += lower_case(bare_name(set.skeleton().names[joint])) ==
                               lower_case(bare_name(model.skeleton().names[node]))
                           ? 1
                           : -1;
        }
    }
    return balance >= 0;
}

/// Returns whether the back is level while the front legs point down.
bool is_on_all_fours(const Rig& rig, const Humanoid& body) {
    const Humanoid::Limb& arm = body.limbs[0];
    return cosine_between(rig.offset(body.limbs[Humanoid::first_leg][Humanoid::Upper], arm[Humanoid::Upper]),
                          world_up) < cosine_75 &&
           cosine_between(rig.offset(arm[Humanoid::Lower], arm[Humanoid::Upper]), world_up) > cosine_45;
}

/// Goes from the top along the branch with the most paired nodes, to the first that is off the ground.
std::int32_t find_hips(const Rig& model, const Joints& joints) {
    Joints counts(model.size() + 1);
    float low = 0.0F;
    float high = 0.0F;
    for (std::int32_t node = model.size(); node-- > 0;) {
        counts[model.parent(node) + 1] += counts[node + 1] += joints[node] >= 0 ? 1 : 0;
        low = std::min(low, joints[node] >= 0 ? model.position(node).y : 0.0F);
        high = std::max(high, joints[node] >= 0 ? model.position(node).y : 0.0F);
    }
    std::int32_t top = no_joint;
    for (std::int32_t node = no_joint; counts[node + 1] > (node != no_joint && joints[node] >= 0 ? 1 : 0);) {
        if (node != no_joint && joints[node] >= 0 && model.position(node).y > low + 0.1F * (high - low)) {
            return node;
        }
        node = std::ranges::max(model.children(node), {}, [&counts](std::int32_t child) { return counts[child + 1]; });
        top = top == no_joint && joints[node] >= 0 ? node : top;
    }
    return top;
}

std::string unpaired_names(const Rig& rig, const Joints& partners, bool skinned_only) {
    std::vector<std::string_view> names;
    for (std::int32_t joint = 0; joint < rig.size(); ++joint) {
        if (partners[joint] < 0 && (!skinned_only || rig.is_skinned(joint))) {
            names.push_back(rig.skeleton().names[joint]);
        }
    }
    return first_names(names.size(), [&names](std::size_t index) { return names[index]; }, skinned_only ? 24 : 12);
}

Result<Pairing> judge(const Rig& model, const Rig& set, Pairing pairing) {
    std::size_t skinned = 0;
    std::size_t moved = 0;
    std::size_t paired = 0;
    for (std::int32_t node = 0; node < model.size(); ++node) {
        skinned += model.is_skinned(node) ? 1 : 0;
        moved += model.is_skinned(node) && pairing.joints[node] >= 0 ? 1 : 0;
        paired += pairing.joints[node] >= 0 ? 1 : 0;
    }
    pairing.is_whole = pairing.body || 2 * moved >= skinned;
    const std::string& file = model.skeleton().file;
    if (paired == 0) {
        return tl::unexpected(Error{ErrorCode::Mismatch, set.skeleton().file,
                                    "none of its joints (" + unpaired_names(set, pairing.nodes, false) +
                                        ") is a node of " + file + " (" + unpaired_names(model, pairing.joints, false) +
                                        ")"});
    }
    // A set for a part of the body has a node for most of its own joints.
    if (!pairing.is_whole && 5 * paired < 3 * pairing.nodes.size()) {
        return tl::unexpected(Error{
            ErrorCode::Mismatch, set.skeleton().file,
            "it has no joint for " + std::to_string(skinned - moved) + " of the " + std::to_string(skinned) +
                " skinned joints of " + file + " (" + unpaired_names(model, pairing.joints, true) + "), and its own " +
                unpaired_names(set, pairing.nodes, false) + " are left over; pair them with a joint map"});
    }
    return pairing;
}

/// Takes out of a humanoid what has no joint. Returns false if that is a part which it must have.
bool keep_paired(Humanoid& body, const Joints& joints) {
    bool is_whole = joints[body.hips] >= 0;
    for (Humanoid::Limb& limb : body.limbs) {
        std::ranges::replace_if(
            limb, [&](std::int32_t node) { return node != no_joint && joints[node] < 0; }, no_joint);
        is_whole = is_whole && limb[Humanoid::Upper] != no_joint && limb[Humanoid::Lower] != no_joint;
    }
    return is_whole;
}

} // namespace

Result<Pairing> pair_joints(const Rig& model, const Rig& set, std::span<const JointPair> joint_map,
                            bool by_names_only) {
    Pairer by_map(model, set);
    if (const Result<void> mapped = by_map.pair_by_map(joint_map); !mapped) {
        return tl::unexpected(mapped.error());
    }
    Pairer by_name = by_map;
    // Two humanoids whose names agree only in lower case are seldom one rig.
    by_name.pair_by_names(false);
    Pairing pairing{.body = by_names_only ? std::nullopt : find_humanoid(model)};
    std::optional<Humanoid> theirs = pairing.body ? find_humanoid(set) : std::nullopt;
    // A person may crawl, but an animal does not stand up.
    if (theirs && is_on_all_fours(model, *pairing.body) && !is_on_all_fours(set, *theirs)) {
        theirs.reset();
    }
    const bool is_strict = theirs && !names_agree(*pairing.body, *theirs, by_name.nodes());
    Pairer& pairer = is_strict ? by_map : by_name;
    if (pairing.body && theirs) {
        const Humanoid::Limb& own = pairing.body->limbs[Humanoid::first_leg];
        const Humanoid::Limb& other = theirs->limbs[Humanoid::first_leg];
        pairer.pair_by_parts(*pairing.body, *theirs, is_strict);
        pairer.pair_by_names(true);
        pairer.pair_by_lengths(glm::length(model.offset(own[Humanoid::Upper], own[Humanoid::Lower])) /
                               glm::length(set.offset(other[Humanoid::Upper], other[Humanoid::Lower])));
    } else {
        pairer.pair_by_names(true);
    }
    pairing.nodes = std::move(pairer.nodes());
    pairing.joints = std::move(pairer.joints());
    std::ranges::replace(pairing.nodes, barred, no_joint);
    std::ranges::replace(pairing.joints, barred, no_joint);
    pairing.is_by_name = !is_strict && have_one_name(model, set, pairing.nodes);
    if (pairing.body && !keep_paired(*pairing.body, pairing.joints)) {
        pairing.body.reset();
    }
    pairing.hips = pairing.body ? pairing.body->hips : find_hips(model, pairing.joints);
    for (std::int32_t node = 0; node < model.size(); ++node) {
        const std::int32_t parent = model.parent(node);
        pairing.paired_above.push_back(
            parent == no_joint || pairing.joints[parent] >= 0 ? parent : pairing.paired_above[parent]);
    }
    return judge(model, set, std::move(pairing));
}

} // namespace kiln::detail
