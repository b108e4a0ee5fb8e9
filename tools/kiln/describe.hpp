#pragma once

#include <nlohmann/json.hpp>

#include "kiln/blob.hpp"

namespace kiln::tool {

using Json = nlohmann::ordered_json;

/// All that `inspect` says about a cooked file.
[[nodiscard]] Json describe(const Blob& file);

} // namespace kiln::tool
