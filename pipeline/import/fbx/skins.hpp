#pragma once

#include "import/fbx/hierarchy.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::fbx {

/// Reads the skin of a geometry, or of an FBX 6 model, and adds its weights to the mesh. `mesh_matrix` is where the
/// mesh's node is at rest. The inverse bind matrices are for the mesh with its geometric transform applied.
[[nodiscard]] SourceSkin read_skin(const Object& geometry, const Hierarchy& hierarchy, const glm::dmat4& mesh_matrix,
                                   const ImportContext& context, SourceMesh& mesh);

} // namespace kiln::pipeline::fbx
