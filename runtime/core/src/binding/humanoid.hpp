#pragma once

#include "binding/rig.hpp"

namespace kiln::detail {

/// The joints that play each part in a two-legged skeleton.
struct Humanoid {
    /// The places in a limb. An arm has a shoulder, upper arm, forearm and hand, and no tip. A leg has no base, and
    /// then a thigh, calf, foot and toes. Only the upper and the lower part are always there.
    enum Place : std::uint8_t { Base, Upper, Lower, End, Tip };
    using Limb = std::array<std::int32_t, 5>;
    static constexpr Limb no_limb = {no_joint, no_joint, no_joint, no_joint, no_joint};
    static constexpr std::size_t first_leg = 2;

    /// The left and the right arm, and then the legs.
    std::array<Limb, 4> limbs = {no_limb, no_limb, no_limb, no_limb};
    std::int32_t hips = no_joint;
    /// From above the hips to the chest, which carries the arms. It may be empty.
    std::vector<std::int32_t> spine;
    /// From above the chest to the head. It may be empty.
    std::vector<std::int32_t> neck;

    [[nodiscard]] std::int32_t chest() const { return spine.empty() ? hips : spine.back(); }
    /// Returns the joint that one of a limb's joints hangs from in a body, whatever the hierarchy says.
    [[nodiscard]] std::int32_t above(std::size_t limb, std::size_t place) const;
};

/// Recognises a humanoid by its joints' names, and failing that by the shape of its hierarchy.
[[nodiscard]] std::optional<Humanoid> find_humanoid(const Rig& rig);

/// Returns the limbs of a skeleton that has two mirrored pairs of long chains, one well above the other.
[[nodiscard]] std::optional<Humanoid> find_limbs_by_shape(const Rig& rig);

} // namespace kiln::detail
