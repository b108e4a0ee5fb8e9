#pragma once

// The warnings about what an FBX holds, or should hold, and the reader does not use. Those about a material's textures
// are in materials.cpp.

#include "import/fbx/hierarchy.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::fbx {

void warn_of_missing_parts(const Document& document, const ImportContext& context);
void warn_of_dropped_objects(const Document& document, Diagnostics& diagnostics);
void warn_of_dropped_curve(const Document& document, const Hierarchy& hierarchy, const PropertyKey& property,
                           Diagnostics& diagnostics);

} // namespace kiln::pipeline::fbx
