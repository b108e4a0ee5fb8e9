#include "pack/texture_segments.hpp"

#include "format/block_fields.hpp"

namespace kiln::pipeline {
namespace {

using format::BlockFields;
using format::BlockType;

/// Returns the head and then the streams, or nothing if a block has no mode.
std::vector<Bytes> block_streams(BlockType type, ByteSpan blocks, format::BlockStreamsHead head) {
    std::vector<Bytes> all(1 + format::BlockStreamCount);
    const std::span<Bytes> streams = std::span(all).subspan(1);
    const auto put = [streams](std::size_t stream, std::uint8_t value) { streams[stream].push_back(std::byte{value}); };
    const std::size_t size = size_of(type);
    std::vector<format::BlockColor> colors(blocks.size() / size);
    for (std::size_t block = 0; block < colors.size(); ++block) {
        const std::byte* bytes = &blocks[block * size];
        if (type == BlockType::Bc7 && bytes[0] == std::byte{0}) {
            return {};
        }
        BlockFields fields = BlockFields::split(type, bytes);
        colors[block] = fields.color(type);
        const auto repeats = [&](std::size_t back) {
            return back <= block && std::memcmp(bytes, bytes - back * size, size) == 0;
        };
        if (repeats(head.left) || repeats(head.above)) {
            put(format::Heads, repeats(head.left) ? format::same_as_left : format::same_as_above);
            continue;
        }
        fields.to_residuals(type, format::predict_color(colors.data(), block, head.left, head.above));
        fields.each_symbol(type, put);
        Bytes& indices = streams[format::FirstIndices + fields.mode()];
        indices.insert(indices.end(), fields.indices.data(),
                       fields.indices.data() + shape_of(type, fields.mode()).index_bytes());
    }
    std::ranges::transform(streams, head.sizes.begin(),
                           [](const Bytes& stream) { return static_cast<std::uint32_t>(stream.size()); });
    append(all[0], head);
    return all;
}

} // namespace

std::optional<Segments> texture_segments(const Texture& texture) {
    // A smaller mip gains less than the sizes of its streams cost.
    constexpr std::size_t least_size = 2048;
    using enum TextureFormat;
    const TextureFormat own = texture.format();
    if (own != Bc1 && own != Bc4 && own != Bc5 && own != Bc7) {
        return std::nullopt;
    }
    const BlockType type = own == Bc7 ? BlockType::Bc7 : own == Bc1 ? BlockType::Bc1 : BlockType::Bc4;
    Segments segments(texture.file().bytes());
    // The smallest mip is first in the file.
    for (std::size_t index = texture.mip_count(); index-- > 0;) {
        const Mip mip = texture.mip(index);
        const ByteSpan blocks(mip.data.data(), mip.data.size() * texture.face_count());
        const std::uint32_t left = own == Bc5 ? 2 : 1;
        if (blocks.size() >= least_size && segments.can_add(blocks)) {
            if (const std::vector<Bytes> streams = block_streams(type, blocks, {left, left * ((mip.width + 3) / 4)});
                !streams.empty()) {
                segments.add(format::coding_of(type), blocks, size_of(type), streams);
            }
        }
    }
    segments.finish();
    return segments;
}

} // namespace kiln::pipeline
