#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kiln/hash.hpp"

namespace kiln::format {

static_assert(std::endian::native == std::endian::little, "cooked files are little-endian and used in place");

/// A file's bytes start at a multiple of this, and so does each of its GPU buffers.
inline constexpr std::size_t file_alignment = 16;

[[nodiscard]] constexpr std::uint64_t aligned(std::uint64_t offset) {
    return (offset + file_alignment - 1) / file_alignment * file_alignment;
}

inline constexpr std::array<char, 4> trailer_magic = {'k', 'i', 'l', 'n'};

/// The last bytes of a cooked file. The version and the magic come last, so that a later version may change the rest.
struct Trailer {
    /// Of the FlatBuffer before the trailer.
    Hash hash;
    std::uint64_t length = 0;
    std::uint32_t version = 0;
    std::array<char, 4> magic = trailer_magic;
};
static_assert(sizeof(Trailer) == 32);

} // namespace kiln::format
