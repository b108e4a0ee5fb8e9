#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// FBX 6.1 and 7.x, binary or ASCII.
[[nodiscard]] SourceScene import_fbx(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
