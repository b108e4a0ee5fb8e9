#pragma once

#include "import/clip_baking.hpp"

namespace kiln::pipeline {

/// Returns each take's curves, but for those that never leave their neutral value in any take: a weight or a property
/// of 0, or a node that is shown. Exporters write many of those, and they would override the layers below. A take
/// that would be left empty keeps its shapes' curves, since it is meant to reset them.
[[nodiscard]] std::vector<std::vector<const CurveMotion*>> telling_curves(std::span<const SourceTake> takes);

/// Returns a curve with a key at each of the clip's frames, at each of its own keys, and two at each step.
[[nodiscard]] SourceCurve bake_curve(const CurveMotion& motion, const SourceTake& take, const SourceClip& clip,
                                     ClipBudget& budget);

} // namespace kiln::pipeline
