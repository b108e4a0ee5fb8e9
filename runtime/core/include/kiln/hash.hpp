#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

namespace kiln {

/// A 128-bit XXH3 hash. kiln uses it to identify content.
struct Hash {
    /// The low and the high 64 bits.
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    /// Orders hashes, so that they can be keys of a map.
    friend auto operator<=>(const Hash&, const Hash&) = default;
};

/// Returns the XXH3-128 hash of `bytes`.
[[nodiscard]] Hash hash_bytes(std::span<const std::byte> bytes);

} // namespace kiln
