#pragma once

#include "import/fbx/hierarchy.hpp"
#include "import/fbx/takes.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::fbx {

/// Adds a clip for each take, with its layers combined and the pivots folded in, on all threads.
void bake_takes(const Animation& animation, const Hierarchy& hierarchy, const ImportContext& context,
                SourceScene& scene);

} // namespace kiln::pipeline::fbx
