#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// Reads glTF 2.0, as text or as GLB.
[[nodiscard]] SourceScene import_gltf(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
