#pragma once

#include <span>

#include "cook/animation/curve.hpp"

namespace kiln::pipeline {

/// A clip with its widths chosen, and with only the keys that it needs.
struct ReducedClip {
    ClipCurves curves;
    /// The indices of the keys that are kept.
    std::vector<std::size_t> keys;
    /// The largest distance from the clip with all its keys, in metres.
    float error = 0.0F;
};

/// Does as `choose_widths`, and then leaves out the keys that the tolerance does not need. `times` has each key's time
/// in frames. If it is empty, the keys are the frames and all stay, so that sampling needs no search. `travel` is empty
/// or has each key's root motion.
[[nodiscard]] ReducedClip reduce_clip(ClipCurves clip, std::span<const double> times,
                                      std::span<const glm::dvec4> travel, const Rig& rig, float tolerance);

} // namespace kiln::pipeline
