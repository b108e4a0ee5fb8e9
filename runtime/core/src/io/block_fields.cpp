#include "format/block_fields.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "format/bc7.hpp"
#include "format/block_bits.hpp"
#include "vectors.hpp"

namespace kiln::format {
namespace {

constexpr BlockShape bc7_shape(int number) {
    const Bc7Mode& mode = bc7_modes[number];
    const auto narrow = [](int value) { return static_cast<std::uint8_t>(value); };
    const std::uint8_t color = narrow(mode.color_bits);
    BlockShape shape{narrow(mode.subsets),
                     {color, color, color, narrow(mode.alpha_bits)},
                     narrow(mode.alpha_bits > 0 ? 4 : 3),
                     narrow(mode.subsets > 1 ? mode.partition_bits : 0),
                     narrow(mode.rotation_bits + mode.selector_bits),
                     narrow(mode.subsets * static_cast<int>(mode.p_bits))};
    shape.index_bits = narrow(127 - number - shape.partition_bits - shape.selector_bits - shape.p_bits -
                              2 * mode.subsets * (3 * mode.color_bits + mode.alpha_bits));
    return shape;
}

/// In the order of BlockType, and then of BC7's modes.
constexpr std::array<BlockShape, 10> shapes = {BlockShape{.bits = {5, 6, 5}, .channels = 3, .index_bits = 32},
                                               {.bits = {8}, .channels = 1, .index_bits = 48},
                                               bc7_shape(0),
                                               bc7_shape(1),
                                               bc7_shape(2),
                                               bc7_shape(3),
                                               bc7_shape(4),
                                               bc7_shape(5),
                                               bc7_shape(6),
                                               bc7_shape(7)};

/// Returns 0, or one more than the channel that has changed places with alpha.
unsigned rotation_of(const BlockShape& shape, std::uint8_t head) {
    return shape.selector_bits > 0 ? head >> 4U & 3U : 0;
}

std::size_t leading_channel(const BlockShape& shape, unsigned rotation) {
    return shape.channels == 1 || rotation == 2 ? 0 : 1;
}

int with_sign(int value, int bits) {
    const int sign = 1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
std::uint8_t zigzag(int value, int bits) {
    value = with_sign(value, bits);
    return static_cast<std::uint8_t>((2 * value) ^ (value >> 31));
}

int unzigzag(int code) {
    return (code >> 1) ^ -(code & 1);
}

/// Calls `code` for each channel of each line, the leading one first. It is given the channel's values, its bits, and
/// the centre and span that are expected. It returns by how much the real ones differ from those.
template <class Code>
void each_prediction(BlockType type, BlockFields& fields, BlockColor predicted, Code code) {
    const BlockShape& shape = shape_of(type, fields.mode());
    const unsigned rotation = rotation_of(shape, fields.head);
    if (rotation > 0) {
        std::swap(predicted[3], predicted[rotation - 1]);
    }
    const std::size_t lead = leading_channel(shape, rotation);
    const unsigned followers = fields.followers(type);
    for (std::size_t line = 0; line < shape.lines; ++line) {
        const auto [centre, span] =
            code(fields.values[line][lead], shape.bits[lead], predicted[lead] >> (8 - shape.bits[lead]), 0);
        for (std::size_t channel = 0; channel < shape.channels; ++channel) {
            const int bits = shape.bits[channel];
            if ((followers >> channel & 1U) != 0) {
                const int narrower = shape.bits[lead] - bits;
                code(fields.values[line][channel], bits,
                     (predicted[channel] + centre * (1 << (8 - shape.bits[lead]))) >> (8 - bits), span >> narrower);
            } else if (channel != lead) {
                code(fields.values[line][channel], bits, predicted[channel] >> (8 - bits), 0);
            }
        }
    }
}

/// Hands out the bytes of the streams, and notes if one runs out.
class StreamReader {
public:
    bool open(std::span<const std::byte> coded, const BlockStreamsHead& head) {
        for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
            if (head.sizes[stream] > coded.size()) {
                return false;
            }
            streams_[stream] = coded.first(head.sizes[stream]);
            coded = coded.subspan(head.sizes[stream]);
        }
        return coded.empty();
    }

    const std::byte* take(std::size_t stream, std::size_t count) {
        static constexpr std::array<std::byte, 16> zeros{};
        std::span<const std::byte>& bytes = streams_[stream];
        if (count > bytes.size()) {
            has_run_out_ = true;
            return zeros.data();
        }
        return std::exchange(bytes, bytes.subspan(count)).data();
    }
    std::uint8_t take(std::size_t stream) { return std::to_integer<std::uint8_t>(*take(stream, 1)); }

    [[nodiscard]] bool is_used_up() const {
        return !has_run_out_ && std::ranges::all_of(streams_, [](const auto& bytes) { return bytes.empty(); });
    }

private:
    std::array<std::span<const std::byte>, BlockStreamCount> streams_;
    bool has_run_out_ = false;
};

BlockFields read_fields(BlockType type, std::uint8_t head, StreamReader& streams) {
    BlockFields fields{head};
    const BlockShape& shape = shape_of(type, fields.mode());
    fields.partition = shape.partition_bits > 0 ? streams.take(Partitions) : 0;
    const unsigned followers = fields.followers(type);
    for (std::size_t line = 0; line < shape.lines; ++line) {
        for (std::size_t channel = 0; channel < shape.channels; ++channel) {
            const std::size_t stream = BlockFields::stream_of(shape, (followers >> channel & 1U) != 0, 0);
            fields.values[line][channel] = {streams.take(stream), streams.take(stream + 1)};
        }
    }
    std::copy_n(streams.take(FirstIndices + fields.mode(), shape.index_bytes()), shape.index_bytes(),
                fields.indices.begin());
    return fields;
}

/// Returns the block's colour. With the type and mode as constants, the loops over its fields unroll.
template <BlockType Type, unsigned Mode = 0>
KILN_FLATTEN BlockColor join_block(std::uint8_t head, StreamReader& streams, BlockColor predicted, std::byte* block) {
    BlockFields fields = read_fields(Type, static_cast<std::uint8_t>((head & 0xF0U) | Mode), streams);
    fields.from_residuals(Type, predicted);
    fields.join(Type, block);
    return fields.color(Type);
}

/// In the order of `shapes`.
constexpr std::array block_joiners = {join_block<BlockType::Bc1>,    join_block<BlockType::Bc4>,
                                      join_block<BlockType::Bc7, 0>, join_block<BlockType::Bc7, 1>,
                                      join_block<BlockType::Bc7, 2>, join_block<BlockType::Bc7, 3>,
                                      join_block<BlockType::Bc7, 4>, join_block<BlockType::Bc7, 5>,
                                      join_block<BlockType::Bc7, 6>, join_block<BlockType::Bc7, 7>};

} // namespace

const BlockShape& shape_of(BlockType type, unsigned mode) {
    return shapes[static_cast<std::size_t>(type) + (type == BlockType::Bc7 ? mode : 0)];
}

BlockFields BlockFields::split(BlockType type, const std::byte* block) {
    const bool is_bc7 = type == BlockType::Bc7;
    const int mode = is_bc7 ? std::countr_zero(std::to_integer<std::uint8_t>(block[0])) : 0;
    const BlockShape& shape = shape_of(type, mode);
    BitReader bits(block, size_of(type));
    const auto take = [&bits](int count) { return static_cast<std::uint8_t>(bits.take(count)); };
    take(is_bc7 ? mode + 1 : 0);
    BlockFields fields{.partition = take(shape.partition_bits)};
    int extra = take(shape.selector_bits);
    for (std::size_t value = 0; value < 2 * std::size_t{shape.channels} && !is_bc7; ++value) {
        const std::size_t channel = shape.channels - 1 - value % shape.channels;
        fields.values[0][channel][value / shape.channels] = take(shape.bits[channel]);
    }
    for (std::size_t channel = 0; channel < shape.channels && is_bc7; ++channel) {
        for (std::size_t line = 0; line < shape.lines; ++line) {
            fields.values[line][channel] = {take(shape.bits[channel]), take(shape.bits[channel])};
        }
    }
    extra |= take(shape.p_bits);
    fields.head = static_cast<std::uint8_t>(mode | extra << 4);
    fields.partition |= static_cast<std::uint8_t>(extra & 0xF0);
    std::copy_n(block + size_of(type) - shape.index_bytes(), shape.index_bytes(), fields.indices.begin());
    fields.indices[0] &= std::byte{0xFF} << (8 * shape.index_bytes() - shape.index_bits);
    return fields;
}

void BlockFields::join(BlockType type, std::byte* block) const {
    const bool is_bc7 = type == BlockType::Bc7;
    const BlockShape& shape = shape_of(type, mode());
    BitWriter bits;
    bits.put(1 << mode(), is_bc7 ? static_cast<int>(mode()) + 1 : 0);
    bits.put(partition, shape.partition_bits);
    bits.put(head >> 4, shape.selector_bits);
    for (std::size_t value = 0; value < 2 * std::size_t{shape.channels} && !is_bc7; ++value) {
        const std::size_t channel = shape.channels - 1 - value % shape.channels;
        bits.put(values[0][channel][value / shape.channels], shape.bits[channel]);
    }
    for (std::size_t channel = 0; channel < shape.channels && is_bc7; ++channel) {
        for (std::size_t line = 0; line < shape.lines; ++line) {
            bits.put(values[line][channel][0] | values[line][channel][1] << shape.bits[channel],
                     2 * shape.bits[channel]);
        }
    }
    bits.put(head >> 4 | (partition & 0xF0), shape.p_bits);
    std::memcpy(block, bits.words().data(), size_of(type));
    std::byte* tail = block + size_of(type) - shape.index_bytes();
    tail[0] |= indices[0];
    std::copy_n(&indices[1], shape.index_bytes() - 1, tail + 1);
}

BlockColor BlockFields::color(BlockType type) const {
    const BlockShape& shape = shape_of(type, mode());
    BlockColor mean = {0, 0, 0, 255};
    for (std::size_t channel = 0; channel < shape.channels; ++channel) {
        unsigned sum = 0;
        for (std::size_t line = 0; line < shape.lines; ++line) {
            sum += values[line][channel][0] + values[line][channel][1];
        }
        sum <<= 7U - std::min<unsigned>(shape.bits[channel], 7);
        sum >>= shape.bits[channel] / 8U;
        mean[channel] = static_cast<std::uint8_t>((shape.lines == 3 ? sum / 3 : sum >> (shape.lines - 1U)) +
                                                  (64U >> shape.bits[channel]));
    }
    if (const unsigned rotation = rotation_of(shape, head); rotation > 0) {
        std::swap(mean[3], mean[rotation - 1]);
    }
    return mean;
}

unsigned BlockFields::followers(BlockType type) const {
    const BlockShape& shape = shape_of(type, mode());
    const unsigned rotation = rotation_of(shape, head);
    return shape.channels == 1 ? 0 : 7U & ~(1U << leading_channel(shape, rotation)) & ~(1U << rotation >> 1U);
}

void BlockFields::to_residuals(BlockType type, const BlockColor& predicted) {
    each_prediction(type, *this, predicted, [](std::array<std::uint8_t, 2>& pair, int bits, int centre, int span) {
        const int own_span = with_sign(pair[1] - pair[0], bits);
        const std::pair misses(with_sign(pair[0] + (own_span >> 1) - centre, bits), own_span - span);
        pair = {zigzag(misses.first, bits), zigzag(misses.second, bits)};
        return misses;
    });
}

void BlockFields::from_residuals(BlockType type, const BlockColor& predicted) {
    each_prediction(type, *this, predicted, [](std::array<std::uint8_t, 2>& pair, int bits, int centre, int span) {
        const std::pair misses(unzigzag(pair[0]), unzigzag(pair[1]));
        const int own_span = with_sign(span + misses.second, bits);
        const int first = centre + misses.first - (own_span >> 1);
        const int mask = (1 << bits) - 1;
        pair = {static_cast<std::uint8_t>(first & mask), static_cast<std::uint8_t>((first + own_span) & mask)};
        return misses;
    });
}

bool join_blocks(BlockType type, std::span<const std::byte> coded, std::span<std::byte> blocks) {
    BlockStreamsHead head;
    StreamReader streams;
    if (coded.size() < sizeof head) {
        return false;
    }
    std::memcpy(&head, coded.data(), sizeof head);
    const std::size_t size = size_of(type);
    if (head.left == 0 || head.above == 0 || head.sizes[Heads] != blocks.size() / size ||
        !streams.open(coded.subspan(sizeof head), head)) {
        return false;
    }
    std::vector<BlockColor> colors(blocks.size() / size);
    for (std::size_t block = 0; block < colors.size(); ++block) {
        const std::uint8_t own = streams.take(Heads);
        if ((own & same_as_left) != 0) {
            const std::size_t back = own == same_as_left ? head.left : head.above;
            if (back > block) {
                return false;
            }
            std::memcpy(&blocks[block * size], &blocks[(block - back) * size], size);
            colors[block] = colors[block - back];
            continue;
        }
        const auto join = block_joiners[&shape_of(type, own & 7U) - shapes.data()];
        colors[block] =
            join(own, streams, predict_color(colors.data(), block, head.left, head.above), &blocks[block * size]);
    }
    return streams.is_used_up();
}

} // namespace kiln::format
