#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kiln::detail {

enum class Side : std::uint8_t { Left, Right, Middle };

/// What a joint's name says, whichever program made it: "Bip01 L UpperArm", "DEF-upper_arm.L" and "upperarm_l" agree.
struct JointName {
    /// In small letters, without the side, numbers, separators and prefixes.
    std::string word;
    Side side = Side::Middle;
    /// Whether it is marked as one that deforms the mesh, as Rigify does.
    bool deforms = false;
};

[[nodiscard]] JointName parse_joint_name(std::string_view name);

/// Returns whether `word` is among `words`, which are separated by blanks.
[[nodiscard]] bool is_among(std::string_view word, std::string_view words);

/// Returns 0 for a thumb up to 4 for a little finger, or -1 for any other joint.
[[nodiscard]] int finger_of(std::string_view name);

/// Returns a name in small letters.
[[nodiscard]] std::string lower_case(std::string_view name);

} // namespace kiln::detail
