#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

namespace kiln {

/// XXH3-128, by which content is identified.
struct Hash {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    friend auto operator<=>(const Hash&, const Hash&) = default;
};

[[nodiscard]] Hash hash_bytes(std::span<const std::byte> bytes);

} // namespace kiln
