#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// Each `o` becomes a node; in a file with none, each `g`. Faces under one name are one mesh, wherever they stand.
[[nodiscard]] SourceScene import_obj(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
