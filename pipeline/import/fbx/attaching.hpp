#pragma once

#include "import/fbx/hierarchy.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::fbx {

/// Gives the scene's nodes their meshes, skins and materials. The meshes are read on all threads. A model's second and
/// later geometries get child nodes, which are added to the hierarchy.
void attach_meshes(const Document& document, Hierarchy& hierarchy, const ImportContext& context, SourceScene& scene);

} // namespace kiln::pipeline::fbx
