#pragma once

// The BC6H format's constants, for unsigned values. Its partitions, anchors and weights are the first 32 of BC7's.

#include <array>
#include <cstdint>
#include <string_view>

#include "format/block_palettes.hpp"

namespace kiln::format {

/// The bits of the largest finite half float.
inline constexpr int largest_half = 0x7BFF;

/// A run of one endpoint channel's bits in a block.
struct Bc6hField {
    std::uint8_t endpoint = 0;
    std::uint8_t channel = 0;
    std::uint8_t first_bit = 0;
    std::uint8_t count = 0;
};

struct Bc6hMode {
    /// The block's first bits: two of them for the codes 0 and 1, and else five.
    int code = 0;
    int subsets = 0;
    int endpoint_bits = 0;
    /// For each channel, the bits of the later endpoints. Those are signed differences from the first one, unless they
    /// are as wide as it is.
    std::array<int, 3> delta_bits{};
    /// In the order in which they follow the code. The unused ones have no bits.
    std::array<Bc6hField, 24> fields{};

    [[nodiscard]] constexpr int code_bits() const { return code < 2 ? 2 : 5; }
    [[nodiscard]] constexpr int index_bits() const { return subsets == 1 ? 4 : 3; }
    [[nodiscard]] constexpr bool has_deltas() const { return delta_bits[0] != endpoint_bits; }
};

/// Reads a list of fields. Each is a channel, an endpoint from w to z, and its lowest and highest bit in hexadecimal.
constexpr std::array<Bc6hField, 24> bc6h_fields(std::string_view text) {
    const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'A' + 10; };
    std::array<Bc6hField, 24> fields{};
    for (std::size_t at = 0; at < text.size(); at += 5) {
        fields[at / 5] = {static_cast<std::uint8_t>(text[at + 1] - 'w'),
                          static_cast<std::uint8_t>(std::string_view("rgb").find(text[at])),
                          static_cast<std::uint8_t>(digit(text[at + 2])),
                          static_cast<std::uint8_t>(digit(text[at + 3]) - digit(text[at + 2]) + 1)};
    }
    return fields;
}

/// For each number of subsets, the modes with the finest endpoints come first.
// clang-format off
inline constexpr std::array<Bc6hMode, 14> bc6h_modes = {{
    {15, 1, 16, {4, 4, 4}, bc6h_fields("rw09 gw09 bw09 rx03 rwFF rwEE rwDD rwCC rwBB rwAA gx03 gwFF gwEE gwDD gwCC gwBB "
                                       "gwAA bx03 bwFF bwEE bwDD bwCC bwBB bwAA")},
    {11, 1, 12, {8, 8, 8}, bc6h_fields("rw09 gw09 bw09 rx07 rwBB rwAA gx07 gwBB gwAA bx07 bwBB bwAA")},
    {7, 1, 11, {9, 9, 9}, bc6h_fields("rw09 gw09 bw09 rx08 rwAA gx08 gwAA bx08 bwAA")},
    {3, 1, 10, {10, 10, 10}, bc6h_fields("rw09 gw09 bw09 rx09 gx09 bx09")},
    {2, 2, 11, {5, 4, 4}, bc6h_fields("rw09 gw09 bw09 rx04 rwAA gy03 gx03 gwAA bz00 gz03 bx03 bwAA bz11 by03 ry04 bz22 "
                                      "rz04 bz33")},
    {6, 2, 11, {4, 5, 4}, bc6h_fields("rw09 gw09 bw09 rx03 rwAA gz44 gy03 gx04 gwAA gz03 bx03 bwAA bz11 by03 ry03 bz00 "
                                      "bz22 rz03 gy44 bz33")},
    {10, 2, 11, {4, 4, 5}, bc6h_fields("rw09 gw09 bw09 rx03 rwAA by44 gy03 gx03 gwAA bz00 gz03 bx04 bwAA by03 ry03 bz12 "
                                       "rz03 bz44 bz33")},
    {0, 2, 10, {5, 5, 5}, bc6h_fields("gy44 by44 bz44 rw09 gw09 bw09 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 "
                                      "bz22 rz04 bz33")},
    {14, 2, 9, {5, 5, 5}, bc6h_fields("rw08 by44 gw08 gy44 bw08 bz44 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 "
                                      "bz22 rz04 bz33")},
    {18, 2, 8, {6, 5, 5}, bc6h_fields("rw07 gz44 by44 gw07 bz22 gy44 bw07 bz34 rx05 gy03 gx04 bz00 gz03 bx04 bz11 by03 "
                                      "ry05 rz05")},
    {22, 2, 8, {5, 6, 5}, bc6h_fields("rw07 bz00 by44 gw07 gy55 gy44 bw07 gz55 bz44 rx04 gz44 gy03 gx05 gz03 bx04 bz11 "
                                      "by03 ry04 bz22 rz04 bz33")},
    {26, 2, 8, {5, 5, 6}, bc6h_fields("rw07 bz11 by44 gw07 by55 gy44 bw07 bz55 bz44 rx04 gz44 gy03 gx04 bz00 gz03 bx05 "
                                      "by03 ry04 bz22 rz04 bz33")},
    {1, 2, 7, {6, 6, 6}, bc6h_fields("gy55 gz45 rw06 bz01 by44 gw06 by55 bz22 gy44 bw06 bz33 bz55 bz44 rx05 gy03 gx05 "
                                     "gz03 bx05 by03 ry05 rz05")},
    {30, 2, 6, {6, 6, 6}, bc6h_fields("rw05 gz44 bz01 by44 gw05 gy55 by55 bz22 gy44 bw05 gz55 bz33 bz55 bz44 rx05 gy03 "
                                      "gx05 gz03 bx05 by03 ry05 rz05")},
}};
// clang-format on

/// Widens an endpoint to the 16 bits in which it is interpolated.
constexpr int bc6h_widen(int value, int bits) {
    return bits == 16 || value == 0 ? value : value == (1 << bits) - 1 ? 0xFFFF : ((value << 16) + 0x8000) >> bits;
}

/// Returns the bits of the half float that an interpolated value stands for.
constexpr int bc6h_to_half(int value) {
    return value * 31 >> 6;
}

/// For each texel, the bits of its red, green and blue as half floats.
using HalfBlock = std::array<std::array<std::uint16_t, 3>, block_texels>;

[[nodiscard]] HalfBlock decode_bc6h(const std::byte* block);

} // namespace kiln::format
