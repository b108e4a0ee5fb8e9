#include "cook/texture/encoding/block_encoding.hpp"

#include <algorithm>

#include <glm/gtc/packing.hpp>

#include "base/parallel.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

using format::block_side;

constexpr std::size_t blocks_per_task = 1024;

format::HalfBlock block_at(const LinearImage& image, std::size_t left, std::size_t top) {
    format::HalfBlock texels{};
    for (std::size_t texel = 0; texel < texels.size(); ++texel) {
        const std::size_t x = std::min<std::size_t>(left + texel % block_side, image.width - 1);
        const std::size_t y = std::min<std::size_t>(top + texel / block_side, image.height - 1);
        for (int channel = 0; channel < 3; ++channel) {
            const float value = image.texels[y * image.width + x][channel];
            texels[texel][channel] = value > 0.0F ? glm::packHalf1x16(std::min(value, largest_half_value)) : 0;
        }
    }
    return texels;
}

void encode_red(const format::TexelBlock& texels, Effort effort, BitWriter& bits) {
    encode_bc4(texels, 0, effort, bits);
}

void encode_bc5(const format::TexelBlock& texels, Effort effort, BitWriter& bits) {
    encode_bc4(texels, 0, effort, bits);
    encode_bc4(texels, 1, effort, bits);
}

Bytes encode_r16(const Image& image) {
    Bytes bytes;
    for (std::size_t texel = 0; texel < image.texels.size(); ++texel) {
        append(bytes, image.fine_red.empty() ? static_cast<std::uint16_t>(image.texels[texel][0] * 257)
                                             : image.fine_red[texel]);
    }
    return bytes;
}

template <class AnyImage, class Block>
Bytes encode_blocks(const AnyImage& image, TextureFormat format, Effort effort,
                    void (*encode_block)(const Block&, Effort, BitWriter&)) {
    const std::size_t block_size = format::info_of(format).block_bytes;
    const std::size_t columns = (image.width + block_side - 1) / block_side;
    Bytes bytes(mip_size(format, image.width, image.height));
    parallel_runs(bytes.size() / block_size, blocks_per_task, [&](std::size_t first, std::size_t end) {
        Block previous{};
        BitWriter bits;
        for (std::size_t block = first; block < end; ++block) {
            // Palettes and atlases have long runs of equal blocks.
            if (const auto texels = block_at(image, block % columns * block_side, block / columns * block_side);
                block == first || texels != previous) {
                bits = {};
                encode_block(texels, effort, bits);
                previous = texels;
            }
            std::memcpy(&bytes[block * block_size], bits.bytes().data(), block_size);
        }
    });
    return bytes;
}

} // namespace

format::TexelBlock block_at(const Image& image, std::size_t left, std::size_t top) {
    format::TexelBlock texels{};
    if (left + block_side <= image.width && top + block_side <= image.height) {
        for (std::size_t row = 0; row < block_side; ++row) {
            std::memcpy(&texels[row * block_side], &image.texels[(top + row) * image.width + left],
                        block_side * sizeof(Texel));
        }
        return texels;
    }
    for (std::size_t texel = 0; texel < texels.size(); ++texel) {
        const std::size_t x = std::min<std::size_t>(left + texel % block_side, image.width - 1);
        const std::size_t y = std::min<std::size_t>(top + texel / block_side, image.height - 1);
        texels[texel] = image.texels[y * image.width + x];
    }
    return texels;
}

Bytes encode_image(const LinearImage& image, TextureFormat format, Effort effort) {
    if (format == TextureFormat::Bc6h) {
        return encode_blocks(image, format, effort, encode_bc6h);
    }
    Bytes bytes(mip_size(format, image.width, image.height));
    parallel_runs(image.texels.size(), light_run, [&](std::size_t first, std::size_t end) {
        for (std::size_t texel = first; texel < end; ++texel) {
            const std::uint64_t halves =
                glm::packHalf4x16(glm::clamp(image.texels[texel], -largest_half_value, largest_half_value));
            std::memcpy(&bytes[texel * sizeof halves], &halves, sizeof halves);
        }
    });
    return bytes;
}

Bytes encode_image(const Image& image, TextureFormat format, Effort effort) {
    const ByteSpan texels = std::as_bytes(std::span(image.texels));
    switch (format) {
        case TextureFormat::Rgba8:
            return {texels.begin(), texels.end()};
        case TextureFormat::Bc1:
            return encode_blocks(image, format, effort, encode_bc1);
        case TextureFormat::Bc4:
            return encode_blocks(image, format, effort, encode_red);
        case TextureFormat::Bc5:
            return encode_blocks(image, format, effort, encode_bc5);
        case TextureFormat::Bc7:
            return encode_blocks(image, format, effort, encode_bc7);
        case TextureFormat::R16:
            return encode_r16(image);
        default:
            fail(Code::Internal, "{} is not encoded block by block from bytes", to_string(format));
    }
}

} // namespace kiln::pipeline
