#include <algorithm>

#include "cook/texture/encoding/block_encoding.hpp"
#include "cook/texture/encoding/line_search.hpp"

namespace kiln::pipeline {
namespace {

std::uint16_t to_565(const glm::ivec4& color) {
    return static_cast<std::uint16_t>(color.r << 11 | color.g << 5 | color.b);
}

int squared_difference(const Texel& a, const Texel& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

void put_block(const LineFit& fit, bool has_three, TexelMask visible, BitWriter& bits) {
    const bool is_swapped = (to_565(fit.endpoints[0]) > to_565(fit.endpoints[1])) == has_three;
    const bool is_single = to_565(fit.endpoints[0]) == to_565(fit.endpoints[1]);
    // The stored indices of the levels along the line. The last of three colours is clear.
    const std::array<int, 4> codes = has_three ? std::array{0, 2, 1, 3} : std::array{0, 2, 3, 1};
    bits.put(to_565(fit.endpoints[is_swapped ? 1 : 0]), 16);
    bits.put(to_565(fit.endpoints[is_swapped ? 0 : 1]), 16);
    for (std::size_t texel = 0; texel < fit.indices.size(); ++texel) {
        const int level = is_swapped ? (has_three ? 2 : 3) - fit.indices[texel] : fit.indices[texel];
        bits.put((visible >> texel & 1) == 0 ? 3 : is_single ? 0 : codes[level], 2);
    }
}

/// Tries four colours if no texel is clear, and three, whose middle one some blocks need.
void search_block(const Points& points, TexelMask visible, const LineFit& fit, BitWriter& bits) {
    // Under this error a block is smooth, and more restarts pay.
    constexpr float smooth = 200.0F;
    const LineFit four = visible == all_texels
                             ? search_line(points, visible, {.bits = {5, 6, 5, 0}, .ramp = Ramp::Bc1Thirds}, fit,
                                           fit.error < smooth ? 14 : 6)
                             : fit;
    if (visible == all_texels && four.error == 0.0F) {
        put_block(four, false, visible, bits);
        return;
    }
    const LineFit three = search_line(points, visible, {.bits = {5, 6, 5, 0}, .ramp = Ramp::Bc1Halves}, fit,
                                      four.error < smooth / 2 ? 4 : 1);
    const bool has_three = visible != all_texels || three.error < four.error;
    put_block(has_three ? three : four, has_three, visible, bits);
}

} // namespace

void encode_bc1(const format::TexelBlock& texels, Effort effort, BitWriter& bits) {
    constexpr int clear_index = 3;
    TexelMask visible = 0;
    for (std::size_t texel = 0; texel < texels.size(); ++texel) {
        visible |= static_cast<TexelMask>(texels[texel][3] >= 128 ? 1U << texel : 0U);
    }
    const LineFit fit = visible == 0 ? LineFit() : fit_line(to_points(texels), visible, {.bits = {5, 6, 5, 0}});
    if (effort == Effort::Best && visible != 0) {
        search_block(to_points(texels), visible, fit, bits);
        return;
    }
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
