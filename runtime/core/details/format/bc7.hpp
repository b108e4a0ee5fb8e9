#pragma once

// The BC7 format's constants.

#include <array>
#include <cstdint>

namespace kiln::format {

/// A p-bit is one more low bit under all the channels of an endpoint.
enum class PBits { None, PerSubset, PerEndpoint };

struct Bc7Mode {
    int subsets = 0;
    int rotation_bits = 0;
    int selector_bits = 0;
    int color_bits = 0;
    int alpha_bits = 0;
    PBits p_bits = PBits::None;
    int index_bits = 0;
    /// Of a second list of indices, by which alpha runs apart from colour.
    int alpha_index_bits = 0;
    /// Of a mode with several subsets.
    int partition_bits = 6;
};

inline constexpr std::array<Bc7Mode, 8> bc7_modes = {{
    {3, 0, 0, 4, 0, PBits::PerEndpoint, 3, 0, 4},
    {2, 0, 0, 6, 0, PBits::PerSubset, 3, 0},
    {3, 0, 0, 5, 0, PBits::None, 2, 0},
    {2, 0, 0, 7, 0, PBits::PerEndpoint, 2, 0},
    {1, 2, 1, 5, 6, PBits::None, 2, 3},
    {1, 2, 0, 7, 8, PBits::None, 2, 2},
    {1, 0, 0, 7, 7, PBits::PerEndpoint, 4, 0},
    {2, 0, 0, 5, 5, PBits::PerEndpoint, 2, 0},
}};

/// Bit N is set where texel N, counted along the rows, is in the second subset.
inline constexpr std::array<std::uint16_t, 64> bc7_partitions = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};

/// The second subset's anchor: the texel whose index is stored without its top bit. The first subset's is texel 0.
inline constexpr std::array<std::uint8_t, 64> bc7_anchors = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};

/// For three subsets: two bits for each texel, which hold its subset.
inline constexpr std::array<std::uint32_t, 64> bc7_triple_partitions = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// For three subsets: the second one's anchor in the low four bits, and the third one's in the high four.
inline constexpr std::array<std::uint8_t, 64> bc7_triple_anchors = {
    0xF3, 0x83, 0x8F, 0x3F, 0xF8, 0xF3, 0x3F, 0x8F, 0xF8, 0xF8, 0xF6, 0xF6, 0xF6, 0xF5, 0xF3, 0x83,
    0xF3, 0x83, 0xF8, 0x3F, 0xF3, 0x83, 0xF6, 0x8A, 0x35, 0xF8, 0x68, 0xA6, 0xF8, 0xF5, 0xAF, 0x8F,
    0xF8, 0x3F, 0xF3, 0xA5, 0xA6, 0x8A, 0x98, 0xAF, 0x6F, 0xF3, 0x8F, 0xF5, 0x3F, 0x6F, 0x6F, 0x8F,
    0xF3, 0x3F, 0xF5, 0xF5, 0xF5, 0xF8, 0xF5, 0xFA, 0xF5, 0xFA, 0xF8, 0xFD, 0x3F, 0xFC, 0xF3, 0x83};

/// The second endpoint's share, in 64ths, at an index of 2, 3 or 4 bits.
constexpr int bc7_weight(int index, int index_bits) {
    const int last = (1 << index_bits) - 1;
    return (index * 64 + last / 2) / last;
}

constexpr int bc7_interpolate(int first, int second, int weight) {
    return ((64 - weight) * first + weight * second + 32) >> 6;
}

/// Widens a value of 4 to 8 bits to 8 by repeating its top bits, as all the BC formats do.
constexpr int widen_to_byte(int value, int bits) {
    return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

} // namespace kiln::format
