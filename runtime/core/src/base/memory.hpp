#pragma once

#include <memory>

namespace kiln {

/// Returns memory that is aligned to 16, from the game's allocator if it has set one. Null if there is not enough.
[[nodiscard]] std::shared_ptr<std::byte> allocate_bytes(std::size_t size);

} // namespace kiln
