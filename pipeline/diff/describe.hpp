#pragma once

#include "diff/json.hpp"
#include "kiln/pack.hpp"

namespace kiln::pipeline {

/// All that `inspect` says about a cooked file.
[[nodiscard]] Json describe(const Blob& file);
[[nodiscard]] Json describe(const Pack& pack);

} // namespace kiln::pipeline
