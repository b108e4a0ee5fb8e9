#include <algorithm>
#include <cstdlib>

#include "cook/texture/block_encoding.hpp"

namespace kiln::pipeline {
namespace {

using Values = std::array<std::uint8_t, format::block_texels>;

struct Fit {
    std::uint8_t first = 0;
    std::uint8_t second = 0;
    Values indices{};
    int error = 0;
};

Fit fit_between(std::uint8_t first, std::uint8_t second, const Values& values) {
    const auto palette = format::bc4_palette(first, second);
    Fit fit{first, second};
    for (std::size_t texel = 0; texel < values.size(); ++texel) {
        // The distance above the index, so that the least of these is the nearest entry.
        int best = 256 << 3;
        for (int index = 0; index < 8; ++index) {
            best = std::min(best, std::abs(palette[index] - values[texel]) << 3 | index);
        }
        fit.indices[texel] = static_cast<std::uint8_t>(best & 7);
        fit.error += (best >> 3) * (best >> 3);
    }
    return fit;
}

} // namespace

void encode_bc4(const format::TexelBlock& texels, std::size_t channel, BitWriter& bits) {
    Values values{};
    std::uint8_t inner_least = 255;
    std::uint8_t inner_most = 0;
    for (std::size_t texel = 0; texel < values.size(); ++texel) {
        values[texel] = texels[texel][channel];
        if (values[texel] != 0 && values[texel] != 255) {
            inner_least = std::min(inner_least, values[texel]);
            inner_most = std::max(inner_most, values[texel]);
        }
    }
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    Fit fit = fit_between(*most, *least, values);
    if (fit.error > 0 && (*least == 0 || *most == 255)) {
        // The palette of six has 0 and 255 besides.
        const Fit other = fit_between(inner_least, inner_most, values);
        fit = other.error < fit.error ? other : fit;
    }
    bits.put(fit.first, 8);
    bits.put(fit.second, 8);
    for (const std::uint8_t index : fit.indices) {
        bits.put(index, 3);
    }
}

} // namespace kiln::pipeline
