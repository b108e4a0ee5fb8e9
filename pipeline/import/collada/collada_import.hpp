#pragma once

#include "import/import.hpp"

namespace kiln::pipeline {

/// Reads COLLADA 1.4 and 1.5.
[[nodiscard]] SourceScene import_collada(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
