#pragma once

#include "cook/animation/curve.hpp"

namespace kiln::pipeline {

/// Gives each curve as few bits as keep the clip's error in model space within `tolerance` metres, and returns the
/// error that it measured. That is past the tolerance only where floats themselves are too coarse.
[[nodiscard]] float choose_widths(ClipCurves& clip, const Rig& rig, float tolerance);

} // namespace kiln::pipeline
