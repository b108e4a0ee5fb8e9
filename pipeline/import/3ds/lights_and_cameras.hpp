#pragma once

#include "import/3ds/chunks.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline::three_ds {

/// Gives each light and camera of the editor's chunk to the node of its name, or to a new node if there is none.
void attach_lights_and_cameras(const Chunk& editor, SourceScene& scene);

} // namespace kiln::pipeline::three_ds
