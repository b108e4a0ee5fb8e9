#pragma once

// A pack stores the blocks of BC1, BC4, BC5 and BC7 with like fields together, and with their endpoints as differences
// from those of their neighbours. docs/formats.md describes the streams.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "format/pack.hpp"

namespace kiln::format {

/// A block of BC5 is two of BC4.
enum class BlockType : std::uint8_t { Bc1, Bc4, Bc7 };

[[nodiscard]] constexpr std::size_t size_of(BlockType type) {
    return type == BlockType::Bc7 ? 16 : 8;
}

[[nodiscard]] constexpr Coding coding_of(BlockType type) {
    return type == BlockType::Bc1 ? Coding::Bc1Blocks : type == BlockType::Bc4 ? Coding::Bc4Blocks : Coding::Bc7Blocks;
}

/// The mean of a block's endpoints: red, green, blue and alpha.
using BlockColor = std::array<std::uint8_t, 4>;

/// What the low four bits of a block's head are, unless they are its BC7 mode.
inline constexpr std::uint8_t same_as_left = 8;
inline constexpr std::uint8_t same_as_above = 9;

enum BlockStream : std::uint8_t {
    Heads,
    Partitions,
    /// Four for blocks with one line, and four for the others: see `BlockFields::stream_of`.
    FirstResiduals,
    /// One for each BC7 mode.
    FirstIndices = FirstResiduals + 8,
    BlockStreamCount = FirstIndices + 8
};

/// Starts the coded bytes of a segment of blocks. The streams follow it.
struct BlockStreamsHead {
    /// How many blocks back the one to the left is, and the one above.
    std::uint32_t left = 1;
    std::uint32_t above = 1;
    std::array<std::uint32_t, BlockStreamCount> sizes{};
};

/// The widths of the fields of one type and mode of block.
struct BlockShape {
    std::uint8_t lines = 1;
    /// Of each channel of an endpoint.
    std::array<std::uint8_t, 4> bits{};
    std::uint8_t channels = 0;
    std::uint8_t partition_bits = 0;
    /// Of BC7's rotation and index selector together.
    std::uint8_t selector_bits = 0;
    std::uint8_t p_bits = 0;
    std::uint8_t index_bits = 0;

    [[nodiscard]] constexpr std::size_t index_bytes() const { return (index_bits + 7U) / 8U; }
};

/// `mode` is 0 for any type but BC7.
[[nodiscard]] const BlockShape& shape_of(BlockType type, unsigned mode);

/// One block, taken apart.
struct BlockFields {
    /// The BC7 mode in the low four bits. Above it are the rotation and selector, or else the first four p-bits.
    std::uint8_t head = 0;
    /// Above the partition are any further p-bits.
    std::uint8_t partition = 0;
    /// For each line and channel, its two endpoints. After `to_residuals`, its centre's and its span's residual.
    std::array<std::array<std::array<std::uint8_t, 2>, 4>, 3> values{};
    /// The block's last bytes, with the bits of other fields cleared.
    std::array<std::byte, 10> indices{};

    /// A BC7 block must have a mode, so its first byte must not be 0.
    [[nodiscard]] static BlockFields split(BlockType type, const std::byte* block);
    void join(BlockType type, std::byte* block) const;

    [[nodiscard]] unsigned mode() const { return head & 7U; }
    /// Returns the mean of the endpoints.
    [[nodiscard]] BlockColor color(BlockType type) const;
    void to_residuals(BlockType type, const BlockColor& predicted);
    void from_residuals(BlockType type, const BlockColor& predicted);

    /// Returns a bit for each channel whose residuals are differences from those of the leading channel, green.
    [[nodiscard]] unsigned followers(BlockType type) const;
    [[nodiscard]] static constexpr std::size_t stream_of(const BlockShape& shape, bool follows, std::size_t value) {
        return FirstResiduals + (shape.lines > 1 ? 4 : 0) + (follows ? 2 : 0) + value;
    }

    /// Calls `visit` with the stream and the value of each byte but those of the indices. It must hold residuals.
    template <class Visit>
    void each_symbol(BlockType type, Visit visit) const {
        const BlockShape& shape = shape_of(type, mode());
        visit(Heads, head);
        if (shape.partition_bits > 0) {
            visit(Partitions, partition);
        }
        const unsigned following = followers(type);
        for (std::size_t line = 0; line < shape.lines; ++line) {
            for (std::size_t channel = 0; channel < shape.channels; ++channel) {
                const std::size_t stream = stream_of(shape, (following >> channel & 1U) != 0, 0);
                visit(stream, values[line][channel][0]);
                visit(stream + 1, values[line][channel][1]);
            }
        }
    }
};

/// Predicts a block's colour from those of the blocks before it. `colors` has one for each of them.
[[nodiscard]] inline BlockColor predict_color(const BlockColor* colors, std::size_t block, std::size_t left,
                                              std::size_t above) {
    if (block < left + above) {
        return block < left ? BlockColor{} : colors[block - left];
    }
    BlockColor color{};
    for (std::size_t channel = 0; channel < color.size(); ++channel) {
        const int sum = 3 * (colors[block - left][channel] + colors[block - above][channel]) -
                        2 * colors[block - left - above][channel];
        color[channel] = static_cast<std::uint8_t>((sum + 2) / 4);
    }
    return color;
}

/// Puts blocks together from their streams. Returns whether those fill `blocks` exactly; it is safe on any input.
[[nodiscard]] bool join_blocks(BlockType type, std::span<const std::byte> coded, std::span<std::byte> blocks);

} // namespace kiln::format
