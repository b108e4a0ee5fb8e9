#pragma once

#include <cstddef>
#include <span>

#include "kiln/animation_set.hpp"
#include "kiln/math.hpp"

namespace kiln {

/// Returns the number of floats of scratch memory that `sample_clip` needs for a set with `joint_count` joints.
[[nodiscard]] std::size_t sample_scratch_size(std::size_t joint_count);

/// Writes the clip's pose at `seconds` into `pose`, one transform for each joint of the clip's set. The time is clamped
/// to the clip. It does not allocate and keeps no state, so times can be sampled in any order at the same cost.
void sample_clip(const Clip& clip, float seconds, std::span<float> scratch, std::span<Transform> pose);

/// Writes the value at `seconds` of each float curve of the clip's set. A curve that this clip does not animate gets
/// NaN.
void sample_curves(const Clip& clip, float seconds, std::span<float> values);

/// Returns the root motion from the clip's start up to `seconds`. It is the identity if no root motion was extracted.
[[nodiscard]] Transform sample_travel(const Clip& clip, float seconds);

} // namespace kiln
