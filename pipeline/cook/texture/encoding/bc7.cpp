// The quick choice of a BC7 block. Mode 6, one line through all four channels, suits most. Where it leaves a visible
// error, a block's texels are split between two lines (modes 1, 3 and 7), or its alpha gets a line of its own (mode 5).

#include <algorithm>
#include <bit>
#include <cmath>

#include "cook/texture/encoding/bc7_block.hpp"

namespace kiln::pipeline {
namespace {

using namespace format;

/// Squared error of a block, over all its channels, under which no other mode is tried: about 47 dB.
constexpr float good_enough = 64.0F;
/// Under this, the mode with finer endpoints and coarser indices may beat the other for two lines.
constexpr float fine_endpoints_help = 300.0F;

Bc7Block fitted(const Points& points, bool opaque, int mode, int partition = 0) {
    Bc7Block block{mode, partition};
    block.fit(points, opaque);
    return block;
}

/// A third of the way between two 7-bit endpoints, mode 5 can reach every 8-bit value.
Bc7Block one_color(const Texel& texel) {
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
    Bc7Block encoding{.mode = 5};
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
        partitions = select(sum * sum > separations, tried, partitions);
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

bool has_few_colors(TexelBlock texels) {
    constexpr std::ptrdiff_t few = 6;
    std::ranges::sort(texels, {}, [](const Texel& texel) { return std::bit_cast<std::uint32_t>(texel); });
    return std::unique(texels.begin(), texels.end()) - texels.begin() <= few;
}

Bc7Block choose_encoding(const TexelBlock& texels, Effort effort) {
    if (std::all_of(texels.begin(), texels.end(), [&](const Texel& texel) { return texel == texels[0]; })) {
        return one_color(texels[0]);
    }
    const bool opaque = std::all_of(texels.begin(), texels.end(), [](const Texel& texel) { return texel[3] == 255; });
    const Points points = to_points(texels);
    Bc7Block best = fitted(points, opaque, 6);
    if (effort == Effort::Best && (best.error() <= good_enough || !has_few_colors(texels))) {
        return search_bc7(points, opaque, false, best);
    }
    const auto consider = [&best](const Bc7Block& other) { best = other.error() < best.error() ? other : best; };
    if (!opaque && best.error() > 0.0F) {
        consider(fitted(points, opaque, 5));
    }
    if (best.error() > good_enough) {
        const auto [along, across] = likely_partitions(points);
        consider(fitted(points, opaque, opaque ? 1 : 7, along));
        if (across != along) {
            consider(fitted(points, opaque, opaque ? 1 : 7, across));
        }
    }
    if (best.mode == 1 && best.error() < fine_endpoints_help) {
        consider(fitted(points, opaque, 3, best.partition));
    }
    return effort == Effort::Best ? search_bc7(points, opaque, true, best) : best;
}

} // namespace

void encode_bc7(const TexelBlock& texels, Effort effort, BitWriter& bits) {
    choose_encoding(texels, effort).write(bits);
}

} // namespace kiln::pipeline
