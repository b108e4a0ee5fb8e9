#pragma once

// The values that the indices of a BC1 or BC4 block stand for.

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/bc7.hpp"

namespace kiln::format {

using Texel = std::array<std::uint8_t, 4>;
inline constexpr int block_side = 4;
inline constexpr int block_texels = block_side * block_side;
using TexelBlock = std::array<Texel, block_texels>;

/// Four colours if `first` is the larger; else three, and transparent black.
constexpr std::array<Texel, 4> bc1_palette(std::uint16_t first, std::uint16_t second) {
    constexpr std::array<int, 3> shifts = {11, 5, 0};
    constexpr std::array<int, 3> bits = {5, 6, 5};
    const bool four = first > second;
    std::array<Texel, 4> palette{};
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const int mask = (1 << bits[channel]) - 1;
        const int a = widen_to_byte((first >> shifts[channel]) & mask, bits[channel]);
        const int b = widen_to_byte((second >> shifts[channel]) & mask, bits[channel]);
        palette[0][channel] = static_cast<std::uint8_t>(a);
        palette[1][channel] = static_cast<std::uint8_t>(b);
        palette[2][channel] = static_cast<std::uint8_t>(four ? (2 * a + b + 1) / 3 : (a + b) / 2);
        palette[3][channel] = static_cast<std::uint8_t>(four ? (a + 2 * b + 1) / 3 : 0);
    }
    palette[0][3] = palette[1][3] = palette[2][3] = 255;
    palette[3][3] = four ? 255 : 0;
    return palette;
}

/// Eight values between the two if `first` is the larger; else six, and 0 and 255.
constexpr std::array<std::uint8_t, 8> bc4_palette(std::uint8_t first, std::uint8_t second) {
    std::array<std::uint8_t, 8> palette = {first, second, 0, 0, 0, 0, 0, 255};
    const int steps = first > second ? 7 : 5;
    for (int step = 1; step < steps; ++step) {
        palette[step + 1] = static_cast<std::uint8_t>(((steps - step) * first + step * second + steps / 2) / steps);
    }
    return palette;
}

void decode_bc1(const std::byte* block, TexelBlock& texels);
/// Sets only that channel.
void decode_bc4(const std::byte* block, std::size_t channel, TexelBlock& texels);
void decode_bc7(const std::byte* block, TexelBlock& texels);

} // namespace kiln::format
