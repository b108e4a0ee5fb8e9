#pragma once

#include <string_view>

#include "import/import.hpp"

namespace kiln::pipeline {

/// `format` is "fbx", "obj" or "3ds".
[[nodiscard]] SourceScene import_with_assimp(ByteSpan file, std::string_view format, const ImportContext& context);

} // namespace kiln::pipeline
