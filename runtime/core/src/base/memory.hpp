#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace kiln {

/// Returns a size from a file as one in memory. On a 32-bit platform, one that does not fit becomes too large to
/// allocate.
[[nodiscard]] inline std::size_t to_size(std::uint64_t size) {
    return static_cast<std::size_t>(std::min<std::uint64_t>(size, PTRDIFF_MAX));
}

/// Returns memory that is aligned to 16, from the game's allocator if it has set one. Null if there is not enough.
[[nodiscard]] std::shared_ptr<std::byte> allocate_bytes(std::size_t size);

} // namespace kiln
