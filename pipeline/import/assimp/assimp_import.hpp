#pragma once

#include <string_view>

#include "import/import.hpp"

namespace kiln::pipeline {

/// `format` is the file's usual extension, in lower case.
[[nodiscard]] SourceScene import_with_assimp(ByteSpan file, std::string_view format, const ImportContext& context);

} // namespace kiln::pipeline
