#pragma once

// The formats of scanners and 3D printers, which hold little more than one mesh.

#include "import/import.hpp"

namespace kiln::pipeline {

[[nodiscard]] SourceScene import_ply(ByteSpan file, const ImportContext& context);
[[nodiscard]] SourceScene import_stl(ByteSpan file, const ImportContext& context);

} // namespace kiln::pipeline
