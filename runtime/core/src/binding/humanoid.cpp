#include "binding/humanoid.hpp"

#include <algorithm>

#include "binding/joint_names.hpp"

namespace kiln::detail {
namespace {

constexpr std::string_view hips_words = "hips hip pelvis";
constexpr std::string_view trunk_words =
    "hips hip pelvis spine waist abdomen abdomenlower abdomenupper torso chest upperchest chestlower chestupper neck "
    "necklower neckupper necktwist head";

class NameReader {
public:
    explicit NameReader(const Rig& rig) : rig_(rig) {
        for (const std::string_view name : rig.skeleton().names) {
            names_.push_back(parse_joint_name(name));
        }
    }

    [[nodiscard]] std::optional<Humanoid> find_limbs() const {
        Humanoid body;
        for (const Side side : {Side::Left, Side::Right}) {
            const auto number = static_cast<std::size_t>(side);
            Humanoid::Limb& arm = body.limbs[number] =
                find_limb(side, {"clavicle collar shoulder", "upperarm uparm armupper shldr shldrbend arm shoulder",
                                 "forearm lowerarm armlower forearmbend elbow", "wrist hand palm", ""});
            arm[Humanoid::Base] = arm[Humanoid::Base] == arm[Humanoid::Upper] ? no_joint : arm[Humanoid::Base];
            body.limbs[Humanoid::first_leg + number] =
                find_limb(side, {"", "thigh thighbend upleg upperleg legupper leg hip",
                                 "calf shin lowerleg leglower knee leg", "foot ankle", "toebase toes toe ball"});
        }
        const auto is_whole = [](const Humanoid::Limb& limb) {
            return limb[Humanoid::Upper] != no_joint && limb[Humanoid::Lower] != no_joint;
        };
        return std::all_of(body.limbs.begin(), body.limbs.end(), is_whole) ? std::optional(body) : std::nullopt;
    }

    void find_trunk(Humanoid& body) const {
        const auto upper = [&body](std::size_t limb) { return body.limbs[limb][Humanoid::Upper]; };
        std::int32_t chest = rig_.common_ancestor(upper(0), upper(1));
        body.hips = rig_.common_ancestor(chest, rig_.common_ancestor(upper(2), upper(3)));
        // Biped hangs the legs from the spine, and the arms from the neck.
        if (body.hips != no_joint && is_named(body.hips, "spine") && is_named(rig_.parent(body.hips), hips_words)) {
            body.hips = rig_.parent(body.hips);
        }
        chest = is_named(chest, "neck") ? rig_.parent(chest) : chest;
        // Rigify's deforming bones are separate chains.
        const std::int32_t spine = find(Side::Middle, "spine", no_joint);
        if (spine != no_joint &&
            (chest == body.hips || (names_[spine].deforms && !names_[std::max(chest, 0)].deforms))) {
            body.hips = chest = is_named(rig_.parent(spine), hips_words) ? rig_.parent(spine) : spine;
            const float height = glm::dot(rig_.offset(upper(2), upper(0)), rig_.offset(upper(2), upper(0)));
            for (std::int32_t next = trunk_child(chest, body);
                 next != no_joint && !is_named(next, "neck head") &&
                 glm::dot(rig_.offset(upper(2), next), rig_.offset(upper(2), upper(0))) < 0.9F * height;
                 next = trunk_child(next, body)) {
                chest = next;
            }
        }
        body.spine = rig_.chain(body.hips, chest);
        // Where no name marks the head, the chain goes on for a neck and a head.
        for (std::int32_t next = trunk_child(chest, body); next != no_joint; next = trunk_child(next, body)) {
            if (!is_named(next, trunk_words) && !body.neck.empty() &&
                (body.neck.size() == 2 || is_named(body.neck.back(), "spine"))) {
                break;
            }
            body.neck.push_back(next);
            if (is_named(next, "head")) {
                break;
            }
        }
    }

private:
    [[nodiscard]] bool is_named(std::int32_t joint, std::string_view words) const {
        return joint != no_joint && names_[joint].side == Side::Middle && is_among(names_[joint].word, words);
    }

    /// Returns the joint with the earliest of the words, other than `but`. Of several, it prefers one that deforms the
    /// mesh, and then the first.
    [[nodiscard]] std::int32_t find(Side side, std::string_view words, std::int32_t but) const {
        std::int32_t best = no_joint;
        while (!words.empty() && best == no_joint) {
            const std::string_view word = words.substr(0, words.find(' '));
            words.remove_prefix(std::min(word.size() + 1, words.size()));
            for (std::int32_t joint = 0; joint < rig_.size(); ++joint) {
                if (joint != but && names_[joint].side == side && names_[joint].word == word &&
                    (best == no_joint || (rank(joint) > rank(best) && !rig_.is_under(joint, best)) ||
                     (names_[joint].deforms && !names_[best].deforms))) {
                    best = joint;
                }
            }
        }
        return best;
    }

    [[nodiscard]] int rank(std::int32_t joint) const {
        return (names_[joint].deforms ? 2 : 0) + (rig_.is_skinned(joint) ? 1 : 0);
    }

    [[nodiscard]] Humanoid::Limb find_limb(Side side, const std::array<std::string_view, 5>& words) const {
        Humanoid::Limb limb{};
        for (std::size_t place = 0; place < limb.size(); ++place) {
            limb[place] = find(side, words[place], place == Humanoid::Lower ? limb[Humanoid::Upper] : no_joint);
        }
        // A bone for each finger may be called a palm, and a mesh may be called a hand.
        const std::int32_t end = limb[Humanoid::End];
        const auto is_twin = [&](std::int32_t other) {
            return other != end && names_[other].word == names_[end].word && names_[other].side == side;
        };
        const auto is_stray = [&] {
            return !rig_.skeleton().is_skinned.empty() && !rig_.is_skinned(end) && rig_.children(end).empty() &&
                   !rig_.is_under(end, limb[Humanoid::Lower]);
        };
        if (end != no_joint && (is_stray() || std::ranges::any_of(rig_.children(rig_.parent(end)), is_twin))) {
            limb[Humanoid::End] = no_joint;
        }
        if (limb[Humanoid::Tip] == no_joint && !words[Humanoid::Tip].empty() && limb[Humanoid::End] != no_joint &&
            rig_.children(end).size() == 1 && !rig_.children(rig_.children(end)[0]).empty()) {
            limb[Humanoid::Tip] = rig_.children(end)[0];
        }
        return limb;
    }

    /// Returns the child that goes on towards the head: one with a fitting name, or else the most upright.
    [[nodiscard]] std::int32_t trunk_child(std::int32_t joint, const Humanoid& body) const {
        const glm::vec3 up = rig_.offset(body.limbs[2][Humanoid::Upper], body.limbs[0][Humanoid::Upper]);
        std::int32_t best = no_joint;
        float best_score = cosine_45;
        for (const std::int32_t child : rig_.children(joint)) {
            const auto carries = [&](const Humanoid::Limb& limb) {
                return rig_.is_under(limb[Humanoid::Upper], child);
            };
            const bool has_length = rig_.offset(joint, child) != glm::vec3(0.0F);
            const float score = is_named(child, trunk_words) ? static_cast<float>(2 + rank(child))
                                : std::ranges::any_of(body.limbs, carries) || !has_length
                                    ? 0.0F
                                    : cosine_between(rig_.offset(joint, child), up);
            best = score > best_score ? child : best;
            best_score = std::max(best_score, score);
        }
        return best;
    }

    const Rig& rig_;
    std::vector<JointName> names_;
};

} // namespace

std::int32_t Humanoid::above(std::size_t limb, std::size_t place) const {
    while (place-- > 0) {
        if (limbs[limb][place] != no_joint) {
            return limbs[limb][place];
        }
    }
    return limb < first_leg ? chest() : hips;
}

std::optional<Humanoid> find_humanoid(const Rig& rig) {
    const NameReader reader(rig);
    std::optional<Humanoid> body = reader.find_limbs();
    body = body ? body : find_limbs_by_shape(rig);
    if (body) {
        reader.find_trunk(*body);
    }
    return body && body->hips != no_joint ? body : std::nullopt;
}

} // namespace kiln::detail
