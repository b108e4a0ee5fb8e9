#pragma once

#include <array>
#include <cstdint>

#include "base/simd.hpp"
#include "format/block_palettes.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {

/// Four texels side by side: their reds, greens, blues and alphas, from 0 to 255.
using PointRow = std::array<Four, 4>;
/// A block's texels.
using Points = std::array<PointRow, format::block_side>;

/// Bit N stands for texel N.
using TexelMask = std::uint16_t;
inline constexpr TexelMask all_texels = 0xFFFF;

[[nodiscard]] Points to_points(const format::TexelBlock& texels);

struct Line {
    Four mean{};
    /// Of unit length, or zero if the points are all one.
    Four direction{};

    /// How far along it each lies from the mean.
    [[nodiscard]] Four places_of(const PointRow& row) const {
        return ((row[0] - mean[0]) * direction[0] + (row[1] - mean[1]) * direction[1]) +
               ((row[2] - mean[2]) * direction[2] + (row[3] - mean[3]) * direction[3]);
    }
};

/// The line that the chosen points lie closest to.
[[nodiscard]] Line principal_line(const Points& points, TexelMask mask);

/// How a decoder finds the colours between two endpoints.
enum class Ramp { Bc7, Bc1Thirds, Bc1Halves };

/// How a block format stores a line of colours.
struct LineFormat {
    /// Of each channel of an endpoint, without the p-bit. A channel of none is ignored.
    glm::ivec4 bits{0};
    format::PBits p_bits = format::PBits::None;
    int index_bits = 2;
    /// Sets both p-bits, without which alpha could not be 255.
    bool opaque = false;
    /// `fit_line` takes it to be BC7's.
    Ramp ramp = Ramp::Bc7;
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
