// Textures back to plain texels, for tools and for renderers without BC support.

#include <algorithm>
#include <cstring>

#include <glm/gtc/packing.hpp>

#include "format/bc6h.hpp"
#include "format/texture_formats.hpp"

namespace kiln {
namespace {

using format::block_side;
using format::Texel;
using format::TexelBlock;

/// Calls `put` with the number of each texel in the mip and its value from `decode`, which is given each block.
template <class Decode, class Put>
void each_texel(TextureFormat format, const Mip& mip, Decode decode, Put put) {
    const std::size_t block_size = format::info_of(format).block_bytes;
    const std::byte* block = mip.data.data();
    for (std::size_t top = 0; top < mip.height; top += block_side) {
        for (std::size_t left = 0; left < mip.width; left += block_side, block += block_size) {
            const auto texels = decode(block);
            const std::size_t columns = std::min<std::size_t>(block_side, mip.width - left);
            for (std::size_t row = 0; row < block_side && top + row < mip.height; ++row) {
                for (std::size_t column = 0; column < columns; ++column) {
                    put((top + row) * mip.width + left + column, texels[row * block_side + column]);
                }
            }
        }
    }
}

template <class Put>
void each_hdr_texel(TextureFormat format, const Mip& mip, Put put) {
    if (format == TextureFormat::Bc6h) {
        each_texel(format, mip, format::decode_bc6h, [put](std::size_t texel, const auto& halves) {
            put(texel, glm::vec4(glm::unpackHalf(glm::u16vec3(halves[0], halves[1], halves[2])), 1.0F));
        });
        return;
    }
    for (std::size_t texel = 0; texel < mip.data.size() / sizeof(std::uint64_t); ++texel) {
        std::uint64_t halves = 0;
        std::memcpy(&halves, &mip.data[texel * sizeof halves], sizeof halves);
        put(texel, glm::unpackHalf4x16(halves));
    }
}

TexelBlock decode_block(TextureFormat format, const std::byte* block) {
    TexelBlock texels;
    texels.fill({0, 0, 0, 255});
    if (format == TextureFormat::Bc1) {
        format::decode_bc1(block, texels);
    } else if (format == TextureFormat::Bc7) {
        format::decode_bc7(block, texels);
    } else {
        for (std::size_t channel = 0; channel < format::info_of(format).channels; ++channel) {
            format::decode_bc4(block + 8 * channel, channel, texels);
        }
    }
    return texels;
}

} // namespace

bool decode_mip(TextureFormat format, const Mip& mip, std::span<std::uint8_t> rgba) {
    const auto put = [rgba](std::size_t texel, const Texel& value) {
        std::memcpy(&rgba[texel * sizeof value], value.data(), sizeof value);
    };
    if (format::is_astc(format)) {
        return false;
    }
    if (format::info_of(format).is_hdr) {
        each_hdr_texel(format, mip, [put](std::size_t texel, const glm::vec4& value) {
            // It is also right for what is not a number.
            const auto to_byte = [](float one) {
                return static_cast<std::uint8_t>(one > 0.0F ? std::min(one, 1.0F) * 255.0F + 0.5F : 0.0F);
            };
            put(texel, {to_byte(value.r), to_byte(value.g), to_byte(value.b), to_byte(value.a)});
        });
    } else if (format == TextureFormat::Rgba8) {
        std::memcpy(rgba.data(), mip.data.data(), mip.data.size());
    } else if (format == TextureFormat::R16) {
        for (std::size_t texel = 0; texel < mip.data.size() / 2; ++texel) {
            std::uint16_t value = 0;
            std::memcpy(&value, &mip.data[texel * 2], sizeof value);
            put(texel, {static_cast<std::uint8_t>((value + 128) / 257), 0, 0, 255});
        }
    } else {
        each_texel(format, mip, [format](const std::byte* block) { return decode_block(format, block); }, put);
    }
    return true;
}

bool decode_hdr_mip(TextureFormat format, const Mip& mip, std::span<glm::vec4> rgba) {
    if (format::info_of(format).is_hdr) {
        each_hdr_texel(format, mip, [rgba](std::size_t texel, const glm::vec4& value) { rgba[texel] = value; });
    }
    return format::info_of(format).is_hdr;
}

} // namespace kiln
