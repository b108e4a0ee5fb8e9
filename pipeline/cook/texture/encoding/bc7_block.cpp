#include "cook/texture/encoding/bc7_block.hpp"

namespace kiln::pipeline {

using format::bc7_modes;
using format::Bc7Mode;

TexelMask triple_subset(int partition, int subset) {
    static constexpr auto masks = [] {
        std::array<std::array<TexelMask, 3>, format::bc7_triple_partitions.size()> table{};
        for (std::size_t index = 0; index < table.size(); ++index) {
            for (unsigned texel = 0; texel < format::block_texels; ++texel) {
                table[index][format::bc7_triple_partitions[index] >> 2 * texel & 3U] |=
                    static_cast<TexelMask>(1U << texel);
            }
        }
        return table;
    }();
    return masks[partition][subset];
}

TexelMask Bc7Block::texels_of(int line) const {
    const int subsets = bc7_modes[mode].subsets;
    if (subsets == 2) {
        return static_cast<TexelMask>(format::bc7_partitions[partition] ^ (line == 0 ? all_texels : 0));
    }
    return subsets == 3 ? triple_subset(partition, line) : all_texels;
}

LineFormat Bc7Block::format_of(int line, bool opaque) const {
    const Bc7Mode& own = bc7_modes[mode];
    if (!has_own_alpha()) {
        return {{glm::ivec3(own.color_bits), own.alpha_bits}, own.p_bits, own.index_bits, opaque && own.alpha_bits > 0};
    }
    return {.bits = line == 0 ? glm::ivec4(glm::ivec3(own.color_bits), 0) : glm::ivec4(0, 0, 0, own.alpha_bits),
            .index_bits = (line == 0) == has_fine_color ? own.alpha_index_bits : own.index_bits};
}

void Bc7Block::fit(const Points& points, bool opaque) {
    for (int line = 0; line < line_count(); ++line) {
        lines[line] = fit_line(points, texels_of(line), format_of(line, opaque));
    }
}

void Bc7Block::write(BitWriter& bits) const {
    const Bc7Mode& own = bc7_modes[mode];
    const int later_anchors = own.subsets == 3   ? format::bc7_triple_anchors[partition]
                              : own.subsets == 2 ? format::bc7_anchors[partition]
                                                 : 0;
    const std::array anchors = {0, later_anchors & 15, later_anchors >> 4};
    std::array<LineFit, 3> stored = lines;
    std::array<int, 3> index_bits{};
    for (int line = 0; line < line_count(); ++line) {
        index_bits[line] = format_of(line, false).index_bits;
        // An anchor's index is stored without its top bit, which must therefore be clear.
        if (stored[line].indices[anchors[line]] >> (index_bits[line] - 1) != 0) {
            stored[line].reverse(index_bits[line]);
        }
    }
    bits.put(1 << mode, mode + 1);
    bits.put(partition, own.subsets > 1 ? own.partition_bits : 0);
    bits.put(rotation, own.rotation_bits);
    bits.put(has_fine_color ? 1 : 0, own.selector_bits);
    for (int channel = 0; channel < 4; ++channel) {
        for (int subset = 0; subset < own.subsets; ++subset) {
            for (const glm::ivec4& endpoint : stored[channel == 3 && has_own_alpha() ? 1 : subset].endpoints) {
                bits.put(endpoint[channel], channel == 3 ? own.alpha_bits : own.color_bits);
            }
        }
    }
    for (int subset = 0; subset < own.subsets && own.p_bits != format::PBits::None; ++subset) {
        bits.put(stored[subset].p_bits[0], 1);
        bits.put(stored[subset].p_bits[1], own.p_bits == format::PBits::PerEndpoint ? 1 : 0);
    }
    const unsigned second = own.subsets > 1 ? texels_of(1) : 0U;
    const unsigned third = own.subsets > 2 ? texels_of(2) : 0U;
    for (int list = 0; list < (has_own_alpha() ? 2 : 1); ++list) {
        for (int texel = 0; texel < format::block_texels; ++texel) {
            const unsigned line =
                (has_fine_color ? 1 - list : list) + (second >> texel & 1U) + 2 * (third >> texel & 1U);
            bits.put(stored[line].indices[texel], index_bits[line] - (texel == anchors[line] ? 1 : 0));
        }
    }
}

} // namespace kiln::pipeline
