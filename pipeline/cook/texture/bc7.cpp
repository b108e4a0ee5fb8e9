// Mode 6, one line through all four channels, suits most blocks. Where it leaves a visible error, a block's texels
// are split between two lines (modes 1, 3 and 7), or its alpha gets a line of its own (mode 5).

#include <algorithm>
#include <bit>
#include <cmath>

#include "cook/texture/block_encoding.hpp"
#include "cook/texture/line_fit.hpp"

namespace kiln::pipeline {
namespace {

using namespace format;

/// Squared error of a block, over all its channels, under which no other mode is tried: about 47 dB.
constexpr float good_enough = 64.0F;
/// Under this, the mode with finer endpoints and coarser indices may beat the other for two lines.
constexpr float fine_endpoints_help = 300.0F;

struct Encoding {
    int mode = 6;
    int partition = 0;
    /// One a subset; in mode 5, colour and then alpha.
    std::array<LineFit, 2> lines{};

    [[nodiscard]] float error() const { return lines[0].error + lines[1].error; }
};

LineFormat line_format(int number) {
    const Bc7Mode& mode = bc7_modes[number];
    return {
        {glm::ivec3(mode.color_bits), mode.alpha_index_bits > 0 ? 0 : mode.alpha_bits}, mode.p_bits, mode.index_bits};
}

Encoding one_line(const Points& points, bool opaque) {
    LineFormat format = line_format(6);
    format.opaque = opaque;
    return {.lines = {fit_line(points, all_texels, format)}};
}

Encoding alpha_apart(const Points& points) {
    const LineFormat alpha{.bits = {0, 0, 0, bc7_modes[5].alpha_bits}, .index_bits = bc7_modes[5].alpha_index_bits};
    return {.mode = 5, .lines = {fit_line(points, all_texels, line_format(5)), fit_line(points, all_texels, alpha)}};
}

Encoding two_lines(const Points& points, int mode, int partition) {
    const TexelMask second = bc7_partitions[partition];
    return {mode,
            partition,
            {fit_line(points, static_cast<TexelMask>(~second), line_format(mode)),
             fit_line(points, second, line_format(mode))}};
}

/// A third of the way between two 7-bit endpoints, mode 5 can reach every 8-bit value.
Encoding one_color(const Texel& texel) {
    static constexpr auto pairs = [] {
        std::array<std::array<int, 2>, 256> table{};
        for (int first = 0; first < 128; ++first) {
            for (int second = std::max(first - 2, 0); second <= std::min(first + 2, 127); ++second) {
                table[bc7_interpolate(widen_to_byte(first, 7), widen_to_byte(second, 7), bc7_weight(1, 2))] = {first,
                                                                                                               second};
            }
        }
        return table;
    }();
    Encoding encoding{.mode = 5};
    for (std::size_t end = 0; end < 2; ++end) {
        encoding.lines[0].endpoints[end] = {pairs[texel[0]][end], pairs[texel[1]][end], pairs[texel[2]][end], 0};
        encoding.lines[1].endpoints[end].a = texel[3];
    }
    encoding.lines[0].indices.fill(1);
    return encoding;
}

/// The partition most like the split of the points by the side of `line`'s mean on which they lie along it.
int partition_along(const Points& points, const Line& line) {
    // For each partition and texel, its part in how far the two subsets' means lie apart.
    using Parts = std::array<Four, block_texels>;
    static const auto parts = [] {
        std::array<Parts, bc7_partitions.size() / 4> table{};
        for (std::size_t partition = 0; partition < bc7_partitions.size(); ++partition) {
            const int count = std::popcount(bc7_partitions[partition]);
            for (int texel = 0; texel < block_texels; ++texel) {
                table[partition / 4][texel][partition % 4] =
                    static_cast<float>(bc7_partitions[partition] >> texel & 1) /
                    std::sqrt(static_cast<float>(count * (block_texels - count)));
            }
        }
        return table;
    }();
    Parts places{};
    for (std::size_t row = 0; row < block_side; ++row) {
        const Four own = line.places_of(points[row]);
        for (std::size_t column = 0; column < block_side; ++column) {
            places[row * block_side + column] = Four{} + own[column];
        }
    }
    Four separations{};
    FourWholes partitions{};
    FourWholes tried = {0, 1, 2, 3};
    for (const Parts& four : parts) {
        Four sum{};
        for (std::size_t texel = 0; texel < places.size(); texel += 4) {
            sum += (four[texel] * places[texel] + four[texel + 1] * places[texel + 1]) +
                   (four[texel + 2] * places[texel + 2] + four[texel + 3] * places[texel + 3]);
        }
        partitions = sum * sum > separations ? tried : partitions;
        separations = most_of(sum * sum, separations);
        tried += 4;
    }
    std::size_t best = 0;
    for (std::size_t lane = 1; lane < 4; ++lane) {
        best = separations[lane] > separations[best] ? lane : best;
    }
    return partitions[best];
}

/// Two lines help most if they part the texels along the one line, or by how they stray from it.
std::array<int, 2> likely_partitions(const Points& points) {
    const Line line = principal_line(points, all_texels);
    Points strays = points;
    for (PointRow& row : strays) {
        const Four places = line.places_of(row);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            row[channel] -= places * line.direction[channel];
        }
    }
    return {partition_along(points, line), partition_along(strays, principal_line(strays, all_texels))};
}

Encoding choose_encoding(const TexelBlock& texels) {
    if (std::all_of(texels.begin(), texels.end(), [&](const Texel& texel) { return texel == texels[0]; })) {
        return one_color(texels[0]);
    }
    const bool opaque = std::all_of(texels.begin(), texels.end(), [](const Texel& texel) { return texel[3] == 255; });
    const Points points = to_points(texels);
    Encoding best = one_line(points, opaque);
    const auto consider = [&best](const Encoding& other) { best = other.error() < best.error() ? other : best; };
    if (!opaque && best.error() > 0.0F) {
        consider(alpha_apart(points));
    }
    if (best.error() > good_enough) {
        const auto [along, across] = likely_partitions(points);
        consider(two_lines(points, opaque ? 1 : 7, along));
        if (across != along) {
            consider(two_lines(points, opaque ? 1 : 7, across));
        }
    }
    if (best.mode == 1 && best.error() < fine_endpoints_help) {
        consider(two_lines(points, 3, best.partition));
    }
    return best;
}

/// An anchor's index is stored without its top bit, which must therefore be clear.
void clear_top_bit(LineFit& line, int anchor, int index_bits) {
    if (line.indices[anchor] >> (index_bits - 1) != 0) {
        line.reverse(index_bits);
    }
}

void put_endpoints(const Encoding& encoding, BitWriter& bits) {
    const Bc7Mode& mode = bc7_modes[encoding.mode];
    for (int channel = 0; channel < 4; ++channel) {
        for (int subset = 0; subset < mode.subsets; ++subset) {
            const LineFit& line = encoding.lines[channel == 3 && mode.alpha_index_bits > 0 ? 1 : subset];
            for (const glm::ivec4& endpoint : line.endpoints) {
                bits.put(endpoint[channel], channel == 3 ? mode.alpha_bits : mode.color_bits);
            }
        }
    }
    for (int subset = 0; subset < mode.subsets && mode.p_bits != PBits::None; ++subset) {
        bits.put(encoding.lines[subset].p_bits[0], 1);
        bits.put(encoding.lines[subset].p_bits[1], mode.p_bits == PBits::PerEndpoint ? 1 : 0);
    }
}

} // namespace

void encode_bc7(const TexelBlock& texels, BitWriter& bits) {
    Encoding encoding = choose_encoding(texels);
    const Bc7Mode& mode = bc7_modes[encoding.mode];
    const bool split = mode.subsets == 2;
    const int second_subset = split ? bc7_partitions[encoding.partition] : 0;
    const int second_anchor = split ? bc7_anchors[encoding.partition] : 0;
    clear_top_bit(encoding.lines[0], 0, mode.index_bits);
    clear_top_bit(encoding.lines[1], second_anchor, mode.index_bits);

    bits.put(1 << encoding.mode, encoding.mode + 1);
    bits.put(encoding.partition, split ? Bc7Mode().partition_bits : 0);
    bits.put(0, mode.rotation_bits);
    put_endpoints(encoding, bits);
    for (int texel = 0; texel < block_texels; ++texel) {
        const bool anchor = texel == 0 || texel == second_anchor;
        bits.put(encoding.lines[second_subset >> texel & 1].indices[texel], mode.index_bits - (anchor ? 1 : 0));
    }
    for (int texel = 0; texel < block_texels && mode.alpha_index_bits > 0; ++texel) {
        bits.put(encoding.lines[1].indices[texel], mode.alpha_index_bits - (texel == 0 ? 1 : 0));
    }
}

} // namespace kiln::pipeline
