#pragma once

#include <array>
#include <cstdint>

#include "format/block_palettes.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {

/// A block's texels, with channels from 0 to 255.
using Points = std::array<glm::vec4, format::block_texels>;

/// Bit N stands for texel N.
using TexelMask = std::uint16_t;
inline constexpr TexelMask all_texels = 0xFFFF;

[[nodiscard]] Points to_points(const format::TexelBlock& texels);

struct Line {
    glm::vec4 mean{0.0F};
    /// Of unit length, or zero if the points are all one.
    glm::vec4 direction{0.0F};
};

/// The line that the chosen points lie closest to.
[[nodiscard]] Line principal_line(const Points& points, TexelMask mask);

/// How a block format stores a line of colours.
struct LineFormat {
    /// Of each channel of an endpoint, without the p-bit. A channel of none is ignored.
    glm::ivec4 bits{0};
    format::PBits p_bits = format::PBits::None;
    int index_bits = 2;
    /// Sets both p-bits, without which alpha could not be 255.
    bool opaque = false;
};

struct LineFit {
    std::array<glm::ivec4, 2> endpoints{};
    std::array<int, 2> p_bits{};
    /// Set for the chosen texels.
    std::array<std::uint8_t, format::block_texels> indices{};
    /// The sum of the squared differences once decoded.
    float error = 0.0F;

    /// Changes the endpoints' places, which decodes to the same colours.
    void reverse(int index_bits);
};

/// Chooses endpoints and indices for the texels in `mask`, of which there must be one at least.
[[nodiscard]] LineFit fit_line(const Points& all_channels, TexelMask mask, const LineFormat& format);

} // namespace kiln::pipeline
