#include <algorithm>
#include <bit>

#include "format/bc6h.hpp"
#include "format/block_bits.hpp"

namespace kiln::format {
namespace {

/// Two for each subset, with eight bits a channel.
std::array<std::array<int, 4>, 6> read_bc7_endpoints(BitReader& bits, const Bc7Mode& mode) {
    std::array<std::array<int, 4>, 6> endpoints{};
    const auto width_of = [&mode](int channel) { return channel < 3 ? mode.color_bits : mode.alpha_bits; };
    for (int channel = 0; channel < 4; ++channel) {
        for (int endpoint = 0; endpoint < 2 * mode.subsets; ++endpoint) {
            endpoints[endpoint][channel] = bits.take(width_of(channel));
        }
    }
    const int p_width = mode.p_bits == PBits::None ? 0 : 1;
    int p_bit = 0;
    for (int endpoint = 0; endpoint < 2 * mode.subsets; ++endpoint) {
        if (mode.p_bits == PBits::PerEndpoint || endpoint % 2 == 0) {
            p_bit = bits.take(p_width);
        }
        for (int channel = 0; channel < 4; ++channel) {
            int& value = endpoints[endpoint][channel];
            value = width_of(channel) == 0 ? 255 : widen_to_byte(value << p_width | p_bit, width_of(channel) + p_width);
        }
    }
    return endpoints;
}

std::array<int, block_texels> read_bc7_weights(BitReader& bits, int index_bits, int anchors) {
    static constexpr auto table = [] {
        std::array<std::array<std::uint8_t, 16>, 5> all{};
        for (int width = 2; width <= 4; ++width) {
            for (int index = 0; index < 1 << width; ++index) {
                all[width][index] = static_cast<std::uint8_t>(bc7_weight(index, width));
            }
        }
        return all;
    }();
    std::array<int, block_texels> weights{};
    for (int texel = 0; texel < block_texels; ++texel) {
        const bool anchor = texel == 0 || texel == (anchors & 15) || texel == anchors >> 4;
        weights[texel] = table[index_bits][bits.take(anchor ? index_bits - 1 : index_bits)];
    }
    return weights;
}

} // namespace

void decode_bc1(const std::byte* block, TexelBlock& texels) {
    BitReader bits(block, 8);
    const auto first = static_cast<std::uint16_t>(bits.take(16));
    const auto palette = bc1_palette(first, static_cast<std::uint16_t>(bits.take(16)));
    for (Texel& texel : texels) {
        texel = palette[bits.take(2)];
    }
}

void decode_bc4(const std::byte* block, std::size_t channel, TexelBlock& texels) {
    BitReader bits(block, 8);
    const auto first = static_cast<std::uint8_t>(bits.take(8));
    const auto palette = bc4_palette(first, static_cast<std::uint8_t>(bits.take(8)));
    for (Texel& texel : texels) {
        texel[channel] = palette[bits.take(3)];
    }
}

void decode_bc7(const std::byte* block, TexelBlock& texels) {
    const auto number = static_cast<std::size_t>(std::countr_zero(std::to_integer<std::uint8_t>(block[0])));
    if (number >= bc7_modes.size()) {
        texels = {};
        return;
    }
    const Bc7Mode& mode = bc7_modes[number];
    BitReader bits(block, 16);
    bits.take(static_cast<int>(number) + 1);
    const int partition = mode.subsets > 1 ? bits.take(mode.partition_bits) : 0;
    const int anchors = mode.subsets == 3   ? bc7_triple_anchors[partition]
                        : mode.subsets == 2 ? bc7_anchors[partition]
                                            : 0;
    const int rotation = bits.take(mode.rotation_bits);
    const bool lists_swapped = bits.take(mode.selector_bits) != 0;
    const auto endpoints = read_bc7_endpoints(bits, mode);
    auto color_weights = read_bc7_weights(bits, mode.index_bits, anchors);
    auto alpha_weights = mode.alpha_index_bits > 0 ? read_bc7_weights(bits, mode.alpha_index_bits, 0) : color_weights;
    if (lists_swapped) {
        std::swap(color_weights, alpha_weights);
    }
    for (int texel = 0; texel < block_texels; ++texel) {
        const std::size_t subset = mode.subsets == 3   ? bc7_triple_partitions[partition] >> 2 * texel & 3U
                                   : mode.subsets == 2 ? bc7_partitions[partition] >> texel & 1U
                                                       : 0;
        const std::size_t first = 2 * subset;
        for (int channel = 0; channel < 4; ++channel) {
            const int weight = channel < 3 ? color_weights[texel] : alpha_weights[texel];
            texels[texel][channel] = static_cast<std::uint8_t>(
                bc7_interpolate(endpoints[first][channel], endpoints[first + 1][channel], weight));
        }
        if (rotation > 0) {
            std::swap(texels[texel][3], texels[texel][rotation - 1]);
        }
    }
}

HalfBlock decode_bc6h(const std::byte* block) {
    const int start = std::to_integer<int>(block[0]);
    const auto mode = std::ranges::find(bc6h_modes, (start & 2) == 0 ? start & 1 : start & 31, &Bc6hMode::code);
    HalfBlock texels{};
    if (mode == bc6h_modes.end()) {
        return texels;
    }
    BitReader bits(block, 16);
    bits.take(mode->code_bits());
    std::array<std::array<int, 3>, 4> endpoints{};
    for (const Bc6hField& field : mode->fields) {
        endpoints[field.endpoint][field.channel] |= bits.take(field.count) << field.first_bit;
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const int base = endpoints[0][channel];
        const int sign = 1 << (mode->delta_bits[channel] - 1);
        for (std::size_t endpoint = 0; endpoint < endpoints.size(); ++endpoint) {
            int& value = endpoints[endpoint][channel];
            if (endpoint > 0 && mode->has_deltas()) {
                value = (base + (value ^ sign) - sign) & ((1 << mode->endpoint_bits) - 1);
            }
            value = bc6h_widen(value, mode->endpoint_bits);
        }
    }
    const bool is_split = mode->subsets == 2;
    const int partition = bits.take(is_split ? 5 : 0);
    const auto weights = read_bc7_weights(bits, mode->index_bits(), is_split ? bc7_anchors[partition] : 0);
    for (int texel = 0; texel < block_texels; ++texel) {
        const std::size_t first = is_split ? 2 * (bc7_partitions[partition] >> texel & 1U) : 0;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            texels[texel][channel] = static_cast<std::uint16_t>(bc6h_to_half(
                bc7_interpolate(endpoints[first][channel], endpoints[first + 1][channel], weights[texel])));
        }
    }
    return texels;
}

} // namespace kiln::format
