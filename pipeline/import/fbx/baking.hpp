#pragma once

#include "import/clip_baking.hpp"
#include "import/fbx/hierarchy.hpp"
#include "import/fbx/takes.hpp"

namespace kiln::pipeline::fbx {

/// Returns each take as the motions of nodes, with its layers combined and the pivots folded in. The result refers to
/// both arguments.
[[nodiscard]] std::vector<SourceTake> to_source_takes(const Animation& animation, const Hierarchy& hierarchy);

} // namespace kiln::pipeline::fbx
