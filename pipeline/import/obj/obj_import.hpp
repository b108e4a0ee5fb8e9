#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// Each `o` becomes a node; so does each `g` in a file with none, or that is named like a LOD.
/// Faces under one name are one mesh, wherever they stand.
[[nodiscard]] SourceScene import_obj(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
