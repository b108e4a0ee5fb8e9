#include <algorithm>
#include <cmath>

#include "binding/humanoid.hpp"

namespace kiln::detail {
namespace {

/// The longest way down from a joint to a leaf.
struct Reach {
    float length = 0.0F;
    std::int32_t next = no_joint;
    int joints = 1;
};

/// Two children of one joint, whose chains are alike.
struct MirroredPair {
    std::array<std::int32_t, 2> tops = {no_joint, no_joint};
    float length = 0.0F;
};

std::vector<Reach> reaches_of(const Rig& rig) {
    std::vector<Reach> reaches(rig.size());
    for (std::int32_t joint = rig.size(); joint-- > 0;) {
        if (const std::int32_t parent = rig.parent(joint); parent != no_joint) {
            const float length = reaches[joint].length + glm::length(rig.offset(parent, joint));
            if (length > reaches[parent].length) {
                reaches[parent] = {length, joint, reaches[joint].joints + 1};
            }
        }
    }
    return reaches;
}

MirroredPair longest_pair(std::span<const std::int32_t> children, std::span<const Reach> reaches) {
    // A joint with more children than this is no part of a body.
    constexpr std::size_t most_children = 32;
    MirroredPair best;
    for (std::size_t one = 0; one < children.size() && children.size() <= most_children; ++one) {
        for (const std::int32_t other : children.subspan(one + 1)) {
            const Reach& own = reaches[children[one]];
            if (own.joints >= 3 && own.joints == reaches[other].joints && own.length > best.length &&
                std::abs(own.length - reaches[other].length) < 0.05F * own.length) {
                best = {{children[one], other}, own.length};
            }
        }
    }
    return best;
}

/// The upper and the lower part are the two longest bones that follow each other.
Humanoid::Limb limb_from(const Rig& rig, std::span<const Reach> reaches, std::int32_t top, bool is_arm) {
    std::vector<std::int32_t> chain = {no_joint};
    for (std::int32_t joint = top; joint != no_joint; joint = reaches[joint].next) {
        chain.push_back(joint);
    }
    std::size_t upper = 1;
    const auto length_from = [&](std::size_t first) {
        return glm::length(rig.offset(chain[first], chain[first + 1])) *
               glm::length(rig.offset(chain[first + 1], chain[first + 2]));
    };
    for (std::size_t first = 2; first + 2 < chain.size() && first <= 3; ++first) {
        upper = length_from(first) > length_from(upper) ? first : upper;
    }
    chain.push_back(no_joint);
    return {is_arm ? chain[upper - 1] : no_joint, chain[upper], chain[upper + 1], chain[upper + 2],
            is_arm ? no_joint : chain[upper + 3]};
}

} // namespace

std::optional<Humanoid> find_limbs_by_shape(const Rig& rig) {
    const std::vector<Reach> reaches = reaches_of(rig);
    MirroredPair arms;
    MirroredPair legs;
    for (std::int32_t joint = 0; joint < rig.size(); ++joint) {
        const MirroredPair pair = longest_pair(rig.children(joint), reaches);
        legs = pair.length > arms.length ? arms : pair.length > legs.length ? pair : legs;
        arms = pair.length > arms.length ? pair : arms;
    }
    if (legs.length == 0.0F) {
        return std::nullopt;
    }
    const auto middle = [&rig](const MirroredPair& pair) {
        return (rig.position(pair.tops[0]) + rig.position(pair.tops[1])) / 2.0F;
    };
    if (middle(arms).y < middle(legs).y) {
        std::swap(arms, legs);
    }
    // An animal on four legs has a level back.
    if (middle(arms) == middle(legs) || cosine_between(middle(arms) - middle(legs), world_up) < cosine_45) {
        return std::nullopt;
    }
    Humanoid body;
    glm::vec3 forward(0.0F, 0.0F, 0.01F * legs.length);
    for (std::size_t side = 0; side < 2; ++side) {
        body.limbs[side] = limb_from(rig, reaches, arms.tops[side], true);
        const Humanoid::Limb& leg = body.limbs[Humanoid::first_leg + side] =
            limb_from(rig, reaches, legs.tops[side], false);
        forward +=
            leg[Humanoid::Tip] == no_joint ? glm::vec3(0.0F) : rig.offset(leg[Humanoid::End], leg[Humanoid::Tip]);
    }
    for (const std::size_t first : {std::size_t{0}, Humanoid::first_leg}) {
        const glm::vec3 across = rig.offset(body.limbs[first + 1][Humanoid::Upper], body.limbs[first][Humanoid::Upper]);
        if (glm::dot(across, glm::cross(world_up, forward)) < 0.0F) {
            std::swap(body.limbs[first], body.limbs[first + 1]);
        }
    }
    return body;
}

} // namespace kiln::detail
