#pragma once

#include "json.hpp"
#include "kiln/pack.hpp"

namespace kiln::tool {

/// All that `inspect` says about a cooked file.
[[nodiscard]] Json describe(const Blob& file);
[[nodiscard]] Json describe(const Pack& pack);

} // namespace kiln::tool
