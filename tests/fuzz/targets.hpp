#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace kiln::fuzz {

/// Feeds any bytes to one reader, and uses what it accepts. It may refuse them, but only with a Failure or an Error:
/// anything else that it throws is passed on.
using Target = void (*)(pipeline::ByteSpan);

/// By name, which is mostly a file's extension. `compressed` is for the segments of a pack's entries.
[[nodiscard]] const std::map<std::string_view, Target>& targets();

/// Sound inputs for each target.
[[nodiscard]] std::multimap<std::string, std::string> seeds();

} // namespace kiln::fuzz
