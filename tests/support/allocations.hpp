#pragma once

#include <cstddef>
#include <optional>

namespace kiln::test {

/// Calls of `new` on this thread so far; nothing under a sanitizer, which keeps `new` for itself.
[[nodiscard]] std::optional<std::size_t> allocations();

} // namespace kiln::test
