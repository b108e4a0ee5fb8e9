#pragma once

#include "json.hpp"
#include "kiln/blob.hpp"

namespace kiln::tool {

/// All that `inspect` says about a cooked file.
[[nodiscard]] Json describe(const Blob& file);

} // namespace kiln::tool
