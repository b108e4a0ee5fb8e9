#include <algorithm>

#include "cook/texture/block_encoding.hpp"
#include "cook/texture/line_fit.hpp"

namespace kiln::pipeline {
namespace {

std::uint16_t to_565(const glm::ivec4& color) {
    return static_cast<std::uint16_t>(color.r << 11 | color.g << 5 | color.b);
}

int squared_difference(const Texel& a, const Texel& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

} // namespace

void encode_bc1(const format::TexelBlock& texels, BitWriter& bits) {
    constexpr int clear_index = 3;
    TexelMask visible = 0;
    for (std::size_t texel = 0; texel < texels.size(); ++texel) {
        visible |= static_cast<TexelMask>(texels[texel][3] >= 128 ? 1U << texel : 0U);
    }
    const LineFit fit = visible == 0 ? LineFit() : fit_line(to_points(texels), visible, {.bits = {5, 6, 5, 0}});
    std::uint16_t first = to_565(fit.endpoints[0]);
    std::uint16_t second = to_565(fit.endpoints[1]);
    // The order of the two chooses between four colours, and three with a clear one.
    if ((first > second) != (visible == all_texels)) {
        std::swap(first, second);
    }
    const auto palette = format::bc1_palette(first, second);
    const auto* colors_end = palette.begin() + (first > second ? 4 : 3);
    bits.put(first, 16);
    bits.put(second, 16);
    for (std::size_t texel = 0; texel < texels.size(); ++texel) {
        const auto* nearest = std::min_element(palette.begin(), colors_end, [&](const Texel& a, const Texel& b) {
            return squared_difference(a, texels[texel]) < squared_difference(b, texels[texel]);
        });
        bits.put((visible >> texel & 1) != 0 ? static_cast<int>(nearest - palette.begin()) : clear_index, 2);
    }
}

} // namespace kiln::pipeline
