#pragma once

#include <string_view>

#include "base/bytes.hpp"

namespace kiln::pipeline {

/// Decodes Base64, skipping blanks and any other character that is not a digit of it. The text may be several encoded
/// pieces in a row, each with its own padding.
[[nodiscard]] Bytes decode_base64(std::string_view text);

} // namespace kiln::pipeline
