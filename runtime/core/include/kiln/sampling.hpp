#pragma once

#include <cstddef>
#include <span>

#include "kiln/animation_set.hpp"
#include "kiln/math.hpp"

namespace kiln {

/// Floats of scratch memory that `sample_clip` needs for a set of `joint_count` joints.
[[nodiscard]] std::size_t sample_scratch_size(std::size_t joint_count);

/// Writes the clip's pose at `seconds` from its start, clamped to the clip, into `pose`: one transform for each joint
/// of the set, in the set's order. It allocates nothing and keeps no state, so any order of times costs the same.
void sample_clip(const Clip& clip, float seconds, std::span<float> scratch, std::span<Transform> pose);

/// Where the travel that was taken out of the clip has put the model by then. With none taken out, it is nothing.
[[nodiscard]] Transform sample_travel(const Clip& clip, float seconds);

} // namespace kiln
