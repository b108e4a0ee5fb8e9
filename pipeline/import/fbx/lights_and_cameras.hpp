#pragma once

#include "import/fbx/hierarchy.hpp"

namespace kiln::pipeline::fbx {

/// Gives the scene's nodes their lights and cameras.
void attach_lights_and_cameras(const Document& document, const Hierarchy& hierarchy, Diagnostics& diagnostics,
                               SourceScene& scene);

} // namespace kiln::pipeline::fbx
