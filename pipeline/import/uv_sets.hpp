#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// Keeps two of each mesh's named UV sets: those that its materials read, and then the first of the others. It points
/// each texture at its set, and copies a material whose meshes keep that set in different places.
void select_uv_sets(SourceScene& scene, Diagnostics& diagnostics);

/// Gives the faces on each UDIM tile a copy of their material that has that tile's images.
void split_udim_tiles(SourceScene& scene, const ImportContext& context);

} // namespace kiln::pipeline
