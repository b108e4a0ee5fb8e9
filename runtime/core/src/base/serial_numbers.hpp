#pragma once

#include <atomic>
#include <cstdint>

namespace kiln::detail {

/// Returns a number other than 0 that no earlier call with this `Tag` returned, until 2^32 have been handed out. The
/// count is shared by the whole program, so an id from one cache or scene names nothing in another. Thread-safe.
template <class Tag>
[[nodiscard]] std::uint32_t next_serial_number() {
    static std::atomic<std::uint32_t> last = 0;
    const std::uint32_t number = ++last;
    return number != 0 ? number : ++last;
}

} // namespace kiln::detail
