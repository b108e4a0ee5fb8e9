// Textures back to plain texels, for tools and for renderers without BC support.

#include <algorithm>
#include <bit>
#include <cstring>

#include "format/bc7.hpp"
#include "format/block_palettes.hpp"
#include "format/texture_formats.hpp"
#include "kiln/texture.hpp"

namespace kiln {
namespace {

using namespace format;

/// Reads a block's fields, lowest bit first.
class BitReader {
public:
    explicit BitReader(const std::byte* block) : block_(block) {}

    int take(int count) {
        int value = 0;
        for (int bit = 0; bit < count; ++bit, ++position_) {
            value |= (std::to_integer<int>(block_[position_ / 8]) >> (position_ % 8) & 1) << bit;
        }
        return value;
    }

private:
    const std::byte* block_;
    int position_ = 0;
};

void decode_bc1(const std::byte* block, TexelBlock& texels) {
    BitReader bits(block);
    const auto first = static_cast<std::uint16_t>(bits.take(16));
    const auto palette = bc1_palette(first, static_cast<std::uint16_t>(bits.take(16)));
    for (Texel& texel : texels) {
        texel = palette[bits.take(2)];
    }
}

void decode_bc4(const std::byte* block, std::size_t channel, TexelBlock& texels) {
    BitReader bits(block);
    const auto first = static_cast<std::uint8_t>(bits.take(8));
    const auto palette = bc4_palette(first, static_cast<std::uint8_t>(bits.take(8)));
    for (Texel& texel : texels) {
        texel[channel] = palette[bits.take(3)];
    }
}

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
    std::array<int, block_texels> weights{};
    for (int texel = 0; texel < block_texels; ++texel) {
        const bool anchor = texel == 0 || texel == (anchors & 15) || texel == anchors >> 4;
        weights[texel] = bc7_weight(bits.take(anchor ? index_bits - 1 : index_bits), index_bits);
    }
    return weights;
}

void decode_bc7(const std::byte* block, TexelBlock& texels) {
    const auto number = static_cast<std::size_t>(std::countr_zero(std::to_integer<std::uint8_t>(block[0])));
    if (number >= bc7_modes.size()) {
        texels = {};
        return;
    }
    const Bc7Mode& mode = bc7_modes[number];
    BitReader bits(block);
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

void decode_red(const std::byte* block, TexelBlock& texels) {
    decode_bc4(block, 0, texels);
}

void decode_bc5(const std::byte* block, TexelBlock& texels) {
    decode_bc4(block, 0, texels);
    decode_bc4(block + 8, 1, texels);
}

void decode_blocks(TextureFormat format, void (*decode_block)(const std::byte*, TexelBlock&), const Mip& mip,
                   std::span<std::uint8_t> rgba) {
    const std::size_t block_size = info_of(format).block_bytes;
    const std::byte* block = mip.data.data();
    for (std::size_t top = 0; top < mip.height; top += block_side) {
        for (std::size_t left = 0; left < mip.width; left += block_side, block += block_size) {
            TexelBlock texels;
            texels.fill({0, 0, 0, 255});
            decode_block(block, texels);
            const std::size_t columns = std::min<std::size_t>(block_side, mip.width - left);
            for (std::size_t row = 0; row < block_side && top + row < mip.height; ++row) {
                std::memcpy(&rgba[((top + row) * mip.width + left) * 4], &texels[row * block_side], columns * 4);
            }
        }
    }
}

void decode_r16(const Mip& mip, std::span<std::uint8_t> rgba) {
    for (std::size_t texel = 0; texel < mip.data.size() / 2; ++texel) {
        std::uint16_t value = 0;
        std::memcpy(&value, &mip.data[texel * 2], sizeof value);
        const Texel decoded = {static_cast<std::uint8_t>((value + 128) / 257), 0, 0, 255};
        std::memcpy(&rgba[texel * 4], decoded.data(), decoded.size());
    }
}

} // namespace

void decode_mip(TextureFormat format, const Mip& mip, std::span<std::uint8_t> rgba) {
    switch (format) {
        case TextureFormat::Rgba8:
            std::memcpy(rgba.data(), mip.data.data(), mip.data.size());
            break;
        case TextureFormat::Bc1:
            decode_blocks(format, decode_bc1, mip, rgba);
            break;
        case TextureFormat::Bc4:
            decode_blocks(format, decode_red, mip, rgba);
            break;
        case TextureFormat::Bc5:
            decode_blocks(format, decode_bc5, mip, rgba);
            break;
        case TextureFormat::Bc7:
            decode_blocks(format, decode_bc7, mip, rgba);
            break;
        case TextureFormat::R16:
            decode_r16(mip, rgba);
            break;
    }
}

} // namespace kiln
