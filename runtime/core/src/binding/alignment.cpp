#include "binding/alignment.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::detail {
namespace {

glm::vec3 across_to(const glm::vec3& vector, const glm::vec3& axis) {
    const float squared = glm::dot(axis, axis);
    return std::isnormal(squared) ? vector - axis * (glm::dot(vector, axis) / squared) : vector;
}

/// A vector in the model, and the one in the set that means the same.
struct Match {
    glm::vec3 own{0.0F};
    glm::vec3 theirs{0.0F};

    Match operator+(const Match& other) const { return {own + other.own, theirs + other.theirs}; }
};

glm::quat swung(const glm::quat& turn, const Match& match) {
    return swing(turn * match.own, match.theirs) * turn;
}

/// Turns about `axis` until the match agrees.
glm::quat twisted(const glm::quat& turn, const glm::vec3& axis, const Match& match) {
    const glm::vec3 from = across_to(turn * match.own, axis);
    const glm::vec3 to = across_to(match.theirs, axis);
    const bool is_half_turn = cosine_between(from, to) < -0.9999F;
    return (is_half_turn ? glm::quat(0.0F, glm::normalize(axis)) : swing(from, to)) * turn;
}

/// Returns the sum of the offsets of a joint's children, or `otherwise` if that is nothing.
glm::vec3 towards_children(const Rig& rig, std::int32_t joint, const glm::vec3& otherwise) {
    glm::vec3 sum(0.0F);
    for (const std::int32_t child : rig.children(joint)) {
        sum += rig.offset(joint, child);
    }
    return glm::length(sum) > 0.1F * glm::length(otherwise) ? sum : otherwise;
}

class Aligner {
public:
    Aligner(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones)
        : model_(model), set_(set), pairing_(pairing), bones_(bones), turns_(model.size()) {}

    std::vector<glm::quat> align() && {
        if (pairing_.body && !bones_.are_alike) {
            align_body(*pairing_.body);
        }
        std::vector<glm::quat> all;
        for (std::int32_t node = 0; node < model_.size(); ++node) {
            const std::int32_t parent = model_.parent(node);
            all.push_back(turns_[node].value_or(fitted(node, parent == no_joint ? no_turn : all[parent])));
        }
        return all;
    }

private:
    [[nodiscard]] Match between(std::int32_t from, std::int32_t to) const {
        return {model_.offset(from, to), set_.offset(pairing_.joints[from], pairing_.joints[to])};
    }

    /// Fits a node to the offsets of its bone's ends: the longest exactly, and then the one most across it.
    [[nodiscard]] glm::quat fitted(std::int32_t node, const glm::quat& inherited, float slack = cosine_30) const {
        const std::vector<std::int32_t>& ends = bones_.ends[node];
        if (pairing_.body && !bones_.are_alike) {
            Match sum;
            for (const std::int32_t end : ends) {
                sum = sum + between(node, end);
            }
            return cosine_between(inherited * sum.own, sum.theirs) > slack ? inherited : swung(inherited, sum);
        }
        Match longest;
        Match widest;
        for (const std::int32_t end : ends) {
            longest = glm::length(between(node, end).own) > glm::length(longest.own) ? between(node, end) : longest;
        }
        const auto width = [&longest](const Match& match) { return glm::length(across_to(match.own, longest.own)); };
        for (const std::int32_t end : ends) {
            widest = width(between(node, end)) > width(widest) ? between(node, end) : widest;
        }
        const glm::quat turn = swung(inherited, longest);
        return width(widest) > 0.15F * glm::length(longest.own) ? twisted(turn, longest.theirs, widest) : turn;
    }

    void align_body(const Humanoid& body) {
        const auto upper = [&body](std::size_t limb) { return body.limbs[limb][Humanoid::Upper]; };
        Match up = between(upper(2), upper(0)) + between(upper(3), upper(1));
        const Match left = between(upper(3), upper(2));
        // Two bodies that stand upright differ only in where they face, however their spines are curved.
        const bool stands = is_symmetric(set_, pairing_) && cosine_between(up.own, world_up) > cosine_20 &&
                            cosine_between(up.theirs, world_up) > cosine_20;
        up = stands ? Match{world_up, world_up} : up;
        const glm::quat whole = twisted(swung(no_turn, up), up.theirs, left);
        glm::quat turn = whole;
        turns_[body.hips] = turn;
        for (const std::int32_t node : body.spine) {
            turn = node == body.chest() ? swung(turn, between(upper(1), upper(0))) : turn;
            turns_[node] = turn;
        }
        for (const std::int32_t node : body.neck) {
            turns_[node] = turn;
        }
        const glm::vec3 forward = glm::cross(left.own, up.own);
        for (std::size_t limb = 0; limb < body.limbs.size(); ++limb) {
            const bool is_arm = limb < Humanoid::first_leg;
            align_limb(body.limbs[limb], is_arm ? turn : whole, is_arm ? forward : -forward);
            if (const std::int32_t foot = body.limbs[limb][Humanoid::End]; !is_arm && stands && foot != no_joint) {
                turns_[foot] = whole;
            }
        }
    }

    /// `flex` is the way that the model's limb bends.
    void align_limb(const Humanoid::Limb& limb, glm::quat turn, const glm::vec3& flex) {
        const auto [base, upper, lower, end, tip] = limb;
        if (base != no_joint) {
            turns_[base] = turn;
        }
        const Match first = between(upper, lower);
        const Match second = end != no_joint ? between(lower, end)
                                             : Match{towards_children(model_, lower, first.own),
                                                     towards_children(set_, pairing_.joints[lower], first.theirs)};
        const Match straight{flex, turn * flex};
        turn = swung(turn, first);
        // A bent elbow or knee shows how its limb is twisted.
        const bool own_is_bent = cosine_between(first.own, second.own) < cosine_30;
        const bool theirs_is_bent = cosine_between(first.theirs, second.theirs) < cosine_30;
        if (own_is_bent || theirs_is_bent) {
            turn = twisted(turn, first.theirs,
                           {own_is_bent ? second.own : straight.own, theirs_is_bent ? second.theirs : straight.theirs});
        }
        turns_[upper] = turn;
        turns_[lower] = turn = swung(turn, second);
        if (end != no_joint) {
            turns_[end] = fitted(end, turn, cosine_45);
        }
    }

    const Rig& model_;
    const Rig& set_;
    const Pairing& pairing_;
    const Bones& bones_;
    /// For the main parts of a humanoid.
    std::vector<std::optional<glm::quat>> turns_;
};

/// Returns the length of a humanoid's legs, in the model and in the set.
glm::vec2 leg_lengths(const Rig& model, const Rig& set, const Pairing& pairing) {
    glm::vec2 lengths(0.0F);
    for (const Humanoid::Limb& leg : std::span(pairing.body->limbs).subspan(Humanoid::first_leg)) {
        for (std::size_t place = Humanoid::Upper; place < Humanoid::End && leg[place + 1] != no_joint; ++place) {
            lengths += glm::vec2(glm::length(model.offset(leg[place], leg[place + 1])),
                                 glm::length(set.offset(pairing.joints[leg[place]], pairing.joints[leg[place + 1]])));
        }
    }
    return lengths;
}

float ratio_of(const glm::vec2& lengths) {
    return std::isnormal(lengths.x / lengths.y) ? lengths.x / lengths.y : 1.0F;
}

} // namespace

Bones compare_bones(const Rig& model, const Rig& set, const Pairing& pairing) {
    Bones bones{std::vector<std::vector<std::int32_t>>(model.size())};
    std::vector<glm::vec2> lengths;
    for (std::int32_t node = 0; node < model.size(); ++node) {
        const std::int32_t above = pairing.paired_above[node];
        // Above the hips, a joint's offset is part of the pose.
        if (pairing.joints[node] < 0 || above == no_joint ||
            !set.is_under(pairing.joints[node], pairing.joints[above]) ||
            (above != pairing.hips && model.is_under(pairing.hips, above))) {
            continue;
        }
        const glm::vec2 both(glm::length(model.offset(above, node)),
                             glm::length(set.offset(pairing.joints[above], pairing.joints[node])));
        if (both.x > 1e-4F && both.y > 1e-4F && std::isnormal(both.x / both.y)) {
            bones.ends[above].push_back(node);
            lengths.push_back(both);
        }
    }
    // The median leaves out the few joints that a pose has shifted.
    std::ranges::sort(lengths, {}, [](const glm::vec2& both) { return both.x / both.y; });
    const glm::vec2 typical =
        lengths.empty() ? glm::vec2(model.position(pairing.hips).y, set.position(pairing.joints[pairing.hips]).y)
                        : lengths[lengths.size() / 2];
    const auto is_alike = [scale = ratio_of(typical)](const glm::vec2& both) {
        return std::abs(both.x - scale * both.y) <= 0.02F * both.x;
    };
    bones.are_alike = 5 * std::ranges::count_if(lengths, is_alike) >= 4 * std::ssize(lengths) &&
                      (!pairing.body || is_alike(leg_lengths(model, set, pairing)));
    const glm::vec2 units(model.unit(pairing.hips), set.unit(pairing.joints[pairing.hips]));
    bones.local_scale = lengths.empty() ? 1.0F : ratio_of(typical / units);
    bones.scale = std::abs(ratio_of(pairing.body ? leg_lengths(model, set, pairing) : typical));
    return bones;
}

std::vector<glm::quat> align_poses(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones) {
    return Aligner(model, set, pairing, bones).align();
}

bool is_symmetric(const Rig& set, const Pairing& pairing) {
    const auto bone = [&](std::size_t limb, std::size_t place) {
        const Humanoid::Limb& own = pairing.body->limbs[limb];
        return own[place + 1] == no_joint ? glm::vec3(0.0F)
                                          : set.offset(pairing.joints[own[place]], pairing.joints[own[place + 1]]);
    };
    const auto thigh = [&](std::size_t side) {
        return pairing.joints[pairing.body->limbs[Humanoid::first_leg + side][Humanoid::Upper]];
    };
    const glm::vec3 left = set.offset(thigh(1), thigh(0));
    for (std::size_t index = 0; index < 4; ++index) {
        const glm::vec3 right = bone(index / 2 * 2 + 1, Humanoid::Upper + index % 2);
        if (cosine_between(bone(index / 2 * 2, Humanoid::Upper + index % 2), 2.0F * across_to(right, left) - right) <
            cosine_8) {
            return false;
        }
    }
    return true;
}

} // namespace kiln::detail
