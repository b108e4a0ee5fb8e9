#include "image/astc.hpp"

#include "base/parallel.hpp"
#include "os/codec_module.hpp"

namespace kiln::pipeline {
namespace {

CodecThreads codec_threads() {
    const std::size_t count = core_count();
    return {count, [count](const std::function<void(std::size_t)>& work) { parallel_for(count, work); }};
}

} // namespace

std::vector<Bytes> encode_astc(std::span<const Image* const> images, const TexelEncoding& encoding, Effort effort) {
    std::vector<Bytes> blocks(images.size());
    std::ranges::transform(images, blocks.begin(), [&encoding](const Image* image) {
        return Bytes(mip_size(encoding.format, image->width, image->height));
    });
    KILN_CODEC(kiln_encode_astc)(images, encoding, effort, codec_threads(), blocks);
    return blocks;
}

void decode_astc(const Mip& mip, const TexelEncoding& encoding, std::span<std::uint8_t> rgba) {
    KILN_CODEC(kiln_decode_astc)(mip, encoding, codec_threads(), rgba);
}

} // namespace kiln::pipeline
