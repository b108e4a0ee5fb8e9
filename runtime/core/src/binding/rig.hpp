#pragma once

#include <array>
#include <optional>

#include "retargeting.hpp"

namespace kiln::detail {

inline constexpr std::int32_t no_joint = -1;
inline constexpr glm::quat no_turn(1.0F, 0.0F, 0.0F, 0.0F);
inline constexpr glm::vec3 world_up(0.0F, 1.0F, 0.0F);

/// A skeleton in one pose, in model space.
class Rig {
public:
    Rig(const Skeleton& skeleton, std::span<const Transform> pose);

    [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
    [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(placed_.size()); }
    [[nodiscard]] std::int32_t parent(std::int32_t joint) const { return skeleton_->parents[joint]; }
    [[nodiscard]] std::span<const std::int32_t> children(std::int32_t joint) const { return children_[joint + 1]; }
    [[nodiscard]] bool is_skinned(std::int32_t joint) const {
        return !skeleton_->is_skinned.empty() && skeleton_->is_skinned[joint];
    }

    /// These three also take `no_joint`, which is model space itself.
    [[nodiscard]] glm::vec3 position(std::int32_t joint) const;
    [[nodiscard]] glm::quat rotation(std::int32_t joint) const;
    /// Returns the metres in one unit of the joint's space. It is never 0.
    [[nodiscard]] float unit(std::int32_t joint) const;

    [[nodiscard]] glm::vec3 offset(std::int32_t from, std::int32_t to) const { return position(to) - position(from); }
    /// Returns whether `joint` is `top` or a descendant of it.
    [[nodiscard]] bool is_under(std::int32_t joint, std::int32_t top) const;
    /// Returns the lowest joint that both are under, or `no_joint`.
    [[nodiscard]] std::int32_t common_ancestor(std::int32_t one, std::int32_t other) const;
    /// Returns the joints from below `top` down to `joint`, which must be under it.
    [[nodiscard]] std::vector<std::int32_t> chain(std::int32_t top, std::int32_t joint) const;

private:
    const Skeleton* skeleton_;
    std::vector<Transform> placed_;
    /// By joint plus one, so that the roots have a place.
    std::vector<std::vector<std::int32_t>> children_;
};

/// Returns the cosine of the angle between two vectors, or 1 if either has no length.
[[nodiscard]] float cosine_between(const glm::vec3& one, const glm::vec3& other);
/// Returns the cosine of the angle by which two rotations differ.
[[nodiscard]] float cosine_between(const glm::quat& one, const glm::quat& other);
/// Returns the shortest rotation from one direction to another.
[[nodiscard]] glm::quat swing(const glm::vec3& from, const glm::vec3& to);

/// The cosines of some angles in degrees.
inline constexpr float cosine_2 = 0.9994F;
inline constexpr float cosine_8 = 0.990F;
inline constexpr float cosine_20 = 0.940F;
inline constexpr float cosine_30 = 0.866F;
inline constexpr float cosine_45 = 0.707F;
inline constexpr float cosine_75 = 0.259F;

} // namespace kiln::detail
