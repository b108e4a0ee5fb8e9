#pragma once

#include "import/clip_baking.hpp"
#include "import/fbx/hierarchy.hpp"
#include "import/fbx/takes.hpp"

namespace kiln::pipeline::fbx {

/// Gives each of `takes`, which are those of `animation`, its curves for blend shapes, visibility and the nodes' user
/// properties. Any other property that changes gets a warning. The curves refer to `animation`.
void add_float_curves(const Document& document, const Animation& animation, const Hierarchy& hierarchy,
                      const SourceScene& scene, std::span<SourceTake> takes, Diagnostics& diagnostics);

} // namespace kiln::pipeline::fbx
