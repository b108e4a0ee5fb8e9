#pragma once

#include "import/fbx/document.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline::fbx {

/// Moves a mesh by its blend shapes at their saved weights. Returns whether the geometry has any blend shape.
bool apply_blend_shapes(const Object& geometry, SourceMesh& mesh);

} // namespace kiln::pipeline::fbx
