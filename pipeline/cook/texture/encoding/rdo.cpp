// Finds the price of a bit, lambda, that spends the allowed error. `BlockRewriter` applies it.

#include "cook/texture/encoding/rdo.hpp"

#include "base/parallel.hpp"
#include "cook/texture/encoding/block_rewriter.hpp"
#include "cook/texture/encoding/encoding_error.hpp"

namespace kiln::pipeline {
namespace {

using format::block_side;

Bytes rewritten(const Image& image, TextureFormat format, ByteSpan plain, BitPrice price) {
    // Each strip learns its own patterns, so the result does not depend on the number of threads.
    constexpr std::size_t blocks_per_strip = 16384;
    const std::size_t columns = (image.width + block_side - 1) / block_side;
    const std::size_t rows = (image.height + block_side - 1) / block_side;
    Bytes blocks(plain.begin(), plain.end());
    parallel_runs(rows, std::max<std::size_t>(blocks_per_strip / columns, 16), [&](std::size_t first, std::size_t end) {
        for (std::size_t channel = 0; channel < (format == TextureFormat::Bc5 ? 2 : 1); ++channel) {
            rewrite_blocks({image, format, channel, first, end}, price, blocks);
        }
    });
    return blocks;
}

/// Small tiles from all over an image, side by side, with their blocks.
struct RdoSample {
    Image image;
    Bytes blocks;
};

RdoSample sample_of(std::span<const Image* const> images, std::span<const Bytes> encoded, TextureFormat format) {
    constexpr std::size_t tile_count = 96;
    const std::size_t columns = images[0]->width / block_side;
    const std::size_t rows = images[0]->height / block_side;
    const std::size_t tile_columns = std::min<std::size_t>(columns, 8);
    const std::size_t tile_rows = std::min<std::size_t>(rows, 4);
    const std::size_t count = std::min(tile_count, images.size() * (columns / tile_columns) * (rows / tile_rows));
    const std::size_t block_size = mip_size(format, 1, 1);
    RdoSample sample{{static_cast<std::uint32_t>(count * tile_columns * block_side),
                      static_cast<std::uint32_t>(tile_rows * block_side)}};
    for (std::size_t y = 0; y < sample.image.height; ++y) {
        for (std::size_t tile = 0; tile < count; ++tile) {
            // 89 and 144 are Fibonacci numbers, which spread the tiles evenly.
            const std::size_t left = (columns - tile_columns) * (tile * 89 % 144) / 143;
            const std::size_t top = (rows - tile_rows + 1) * tile / count * block_side + y;
            const Image& image = *images[tile % images.size()];
            std::copy_n(&image.texels[top * image.width + left * block_side], tile_columns * block_side,
                        std::back_inserter(sample.image.texels));
            if (y % block_side == 0) {
                std::copy_n(&encoded[tile % images.size()][(top / block_side * columns + left) * block_size],
                            tile_columns * block_size, std::back_inserter(sample.blocks));
            }
        }
    }
    return sample;
}

/// The error that is added grows a little faster than lambda.
float corrected(float lambda, double added, double wanted) {
    return lambda * static_cast<float>(portable::power(std::clamp(wanted / std::max(added, 1e-9), 0.1, 4.0), 0.8));
}

} // namespace

bool has_rdo(TextureFormat format) {
    using enum TextureFormat;
    return format == Bc1 || format == Bc4 || format == Bc5 || format == Bc7;
}

void reduce_rate(std::span<const Image* const> images, std::size_t top_count, TextureFormat format, float strength,
                 std::span<Bytes> encoded) {
    constexpr double allowed_growth = 1.45;
    constexpr double aim = 0.92;
    constexpr int most_rounds = 4;
    const auto error_of = [&](std::span<const Bytes> blocks) {
        double sum = 0.0;
        for (std::size_t face = 0; face < top_count; ++face) {
            sum += mean_squared_error(*images[face], {format}, blocks[face]);
        }
        return sum / static_cast<double>(top_count);
    };
    const double plain_error = error_of(encoded);
    const double allowed = allowed_growth * strength * std::max(plain_error, 1.0);
    // Where there is little to gain, a higher price would only ruin the few blocks that have detail.
    const auto most_lambda = static_cast<float>(12 * allowed);
    auto lambda = static_cast<float>(3 * allowed);

    const RdoSample sample = sample_of(images.first(top_count), encoded, format);
    const double sample_error = mean_squared_error(sample.image, {format}, sample.blocks);
    // The sample may be rougher or smoother than the whole.
    const double sample_share = std::sqrt(std::max(sample_error, 1.0) / std::max(plain_error, 1.0));
    for (int round = 0; round < 2; ++round) {
        const double error = mean_squared_error(sample.image, {format},
                                                rewritten(sample.image, format, sample.blocks, {lambda, strength}));
        lambda = std::min(corrected(lambda, error - sample_error, aim * allowed * sample_share), most_lambda);
    }
    std::vector<Bytes> tops(top_count);
    for (int round = 0; round < most_rounds; ++round) {
        for (std::size_t face = 0; face < top_count; ++face) {
            tops[face] = rewritten(*images[face], format, encoded[face], {lambda, strength});
        }
        if (const double added = error_of(tops) - plain_error; added > allowed) {
            lambda = corrected(lambda, added, aim * allowed / (1 + round));
            continue;
        }
        for (std::size_t index = 0; index < images.size(); ++index) {
            encoded[index] = index < top_count ? std::move(tops[index])
                                               : rewritten(*images[index], format, encoded[index], {lambda, strength});
        }
        return;
    }
}

} // namespace kiln::pipeline
