#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// A 3DS file. Assimp reads its meshes and materials. The keyframer is read here, since Assimp gives all instances of
/// a mesh one pivot, turns mirrored objects inside out, and joins keys by straight lines.
[[nodiscard]] SourceScene import_3ds(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
