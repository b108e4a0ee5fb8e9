// Two files rarely have one pose, so a difference between two joints' rotations may be a pose or other axes. Where
// the bones point tells them apart, except for the twist about each bone. For that there are two clues: skeletons that
// stand alike differ only in their axes, and an exporter swaps the axes of all bones in the same way.

#include "binding/bone_axes.hpp"

#include <algorithm>

namespace kiln::detail {
namespace {

/// Returns the 24 rotations that only swap and reverse axes, the identity first.
std::vector<glm::quat> axis_swaps() {
    std::vector<glm::quat> swaps;
    const glm::mat3 unit(1.0F);
    for (int index = 0; index < 36; ++index) {
        const glm::vec3 x = unit[index / 6 % 3] * (index < 18 ? 1.0F : -1.0F);
        const glm::vec3 y = unit[(index + 1) % 3] * (index % 6 < 3 ? 1.0F : -1.0F);
        if (glm::dot(x, y) == 0.0F) {
            swaps.push_back(glm::quat_cast(glm::mat3(x, y, glm::cross(x, y))));
        }
    }
    return swaps;
}

/// Returns the mean of the set's poses, with the hips and all above them at rest.
std::vector<Transform> mean_pose(const Rig& set, std::int32_t hips) {
    const Skeleton& skeleton = set.skeleton();
    std::vector<Transform> mean(skeleton.rest.begin(), skeleton.rest.end());
    for (std::int32_t joint = 0; joint < set.size() && !skeleton.poses.empty(); ++joint) {
        glm::quat sum(0.0F, 0.0F, 0.0F, 0.0F);
        for (std::size_t at = joint; at < skeleton.poses.size(); at += mean.size()) {
            const glm::quat& rotation = skeleton.poses[at].rotation;
            sum += glm::dot(rotation, mean[joint].rotation) < 0.0F ? -rotation : rotation;
        }
        mean[joint].rotation = set.is_under(hips, joint) ? mean[joint].rotation : glm::normalize(sum);
    }
    return mean;
}

class AxisFinder {
public:
    AxisFinder(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones)
        : model_(model), set_(set), pairing_(pairing), bones_(bones), turns_(align_poses(model, set, pairing, bones)) {
        for (std::int32_t node = 0; node < model.size(); ++node) {
            estimates_.push_back(glm::normalize(glm::conjugate(set.rotation(pairing.joints[node])) * turns_[node] *
                                                model.rotation(node)));
            if (!bones.ends[node].empty()) {
                witnesses_.push_back(node);
            }
        }
    }

    std::vector<glm::quat> find() && {
        // Unrelated rigs have nothing in common but their shape.
        if (!bones_.are_alike && !pairing_.is_by_name) {
            return std::move(estimates_);
        }
        const glm::quat swap =
            std::ranges::max(axis_swaps(), {}, [this](const glm::quat& one) { return votes_for(one); });
        const auto is_rolled = [&](std::int32_t node) { return cosine_between(estimates_[node], swap) < cosine_8; };
        const auto is_still = [this](std::int32_t node) { return cosine_between(turns_[node], no_turn) > cosine_2; };
        if (bones_.are_alike && std::ranges::all_of(witnesses_, is_still) &&
            std::ranges::count_if(witnesses_, is_rolled) >= 2) {
            return std::move(estimates_);
        }
        const auto objects = [&](std::int32_t node) {
            return fit_of(node, swap) < cosine_45 ||
                   (is_main(node) && cosine_between(estimates_[node], swap) < cosine_75);
        };
        const std::ptrdiff_t objections = std::ranges::count_if(witnesses_, objects);
        const bool is_disputed = objections >= 3 && (pairing_.body || 4 * objections >= std::ssize(witnesses_));
        if (is_disputed && (!bones_.are_alike || 2 * objections > std::ssize(witnesses_))) {
            return std::move(estimates_);
        }
        for (glm::quat& estimate : estimates_) {
            estimate = is_disputed && cosine_between(estimate, swap) < cosine_45 ? estimate : swap;
        }
        return std::move(estimates_);
    }

private:
    /// Returns the best cosine between a bone's ends in the two skeletons, if their axes differ by `change`.
    [[nodiscard]] float fit_of(std::int32_t node, const glm::quat& change) const {
        const std::int32_t joint = pairing_.joints[node];
        const glm::quat turn = set_.rotation(joint) * change * glm::conjugate(model_.rotation(node));
        float best = -1.0F;
        for (const std::int32_t end : bones_.ends[node]) {
            best = std::max(best,
                            cosine_between(turn * model_.offset(node, end), set_.offset(joint, pairing_.joints[end])));
        }
        return best;
    }

    /// A bone counts a little even if its twist is off, so that a pose cannot outvote the directions.
    [[nodiscard]] float votes_for(const glm::quat& swap) const {
        float votes = swap == no_turn ? 0.5F : 0.0F;
        for (const std::int32_t node : witnesses_) {
            if (fit_of(node, swap) > cosine_20) {
                votes += cosine_between(estimates_[node], swap) > cosine_45 ? 1.0F : 0.6F;
            }
        }
        return votes;
    }

    /// Hands and fingers inherit any twist that a pose gives the forearm, so they would count it many times.
    [[nodiscard]] bool is_main(std::int32_t node) const {
        const auto is_below = [&](const Humanoid::Limb& limb) {
            return node != limb[Humanoid::Lower] && model_.is_under(node, limb[Humanoid::Lower]);
        };
        return !pairing_.body || std::ranges::none_of(pairing_.body->limbs, is_below);
    }

    const Rig& model_;
    const Rig& set_;
    const Pairing& pairing_;
    const Bones& bones_;
    std::vector<glm::quat> turns_;
    std::vector<glm::quat> estimates_;
    /// The nodes whose bones have a direction.
    std::vector<std::int32_t> witnesses_;
};

} // namespace

std::vector<glm::quat> find_axis_changes(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones) {
    // A file of clips is often saved at its first frame. The mean of its poses is then closer to standing.
    if (pairing.body && !bones.are_alike && !is_symmetric(set, pairing)) {
        const Rig typical(set.skeleton(), mean_pose(set, pairing.joints[pairing.hips]));
        return AxisFinder(model, typical, pairing, bones).find();
    }
    return AxisFinder(model, set, pairing, bones).find();
}

} // namespace kiln::detail
