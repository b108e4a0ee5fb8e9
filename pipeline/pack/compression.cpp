#include "pack/compression.hpp"

#include <algorithm>
#include <memory>

#include <zstd.h>

#include "pack/mesh_segments.hpp"
#include "pack/texture_segments.hpp"

namespace kiln::pipeline {
namespace {

/// Only the highest levels find the short matches in texture blocks.
constexpr int final_level = 19;
constexpr int trial_level = 3;

std::size_t checked_zstd(std::size_t result) {
    if (ZSTD_isError(result) != 0) {
        throw std::runtime_error(ZSTD_getErrorName(result));
    }
    return result;
}

/// zstd starts new Huffman tables at each of `breaks` that has enough bytes beside it to pay for them.
Bytes deflate(ByteSpan bytes, int level, std::span<const std::size_t> breaks = {}) {
    constexpr std::size_t least_piece = 256;
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    checked_zstd(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
    checked_zstd(ZSTD_CCtx_setPledgedSrcSize(context.get(), bytes.size()));
    Bytes result(ZSTD_compressBound(bytes.size()) + 8 * breaks.size());
    ZSTD_outBuffer output{result.data(), result.size(), 0};
    ZSTD_inBuffer input{bytes.data(), 0, 0};
    const auto write_up_to = [&](std::size_t end, ZSTD_EndDirective directive) {
        input.size = end;
        if (checked_zstd(ZSTD_compressStream2(context.get(), &output, &input, directive)) != 0) {
            throw std::runtime_error("zstd needs more room than its bound");
        }
    };
    for (std::size_t index = 0; index < breaks.size(); ++index) {
        const std::size_t next = index + 1 < breaks.size() ? breaks[index + 1] : bytes.size();
        if (breaks[index] > input.pos && breaks[index] < bytes.size() &&
            std::max(breaks[index] - input.pos, next - breaks[index]) >= least_piece) {
            write_up_to(breaks[index], ZSTD_e_flush);
        }
    }
    write_up_to(bytes.size(), ZSTD_e_end);
    result.resize(output.pos);
    result.shrink_to_fit();
    return result;
}

bool gives_back(const Compressed& compressed, ByteSpan original) {
    Bytes bytes(original.size());
    return format::decompress(compressed.storage, compressed.bytes, bytes) == format::Unpacked::Whole &&
           std::ranges::equal(bytes, original);
}

std::optional<Segments> segments_of(const Blob& file) {
    if (const Result<Mesh> mesh = Mesh::open(file, Trust::Trusted)) {
        return mesh_segments(*mesh);
    }
    const Result<Texture> texture = Texture::open(file, Trust::Trusted);
    return texture ? texture_segments(*texture) : std::nullopt;
}

} // namespace

std::optional<Compressed> compress(const Blob& file) {
    const ByteSpan bytes = file.bytes();
    if (bytes.size() > format::largest_compressed) {
        return std::nullopt;
    }
    constexpr std::size_t least_saving = 16;
    const auto saves = [](std::size_t size, std::size_t before) { return size + before / least_saving < before; };
    const std::size_t trial = deflate(bytes, trial_level).size();
    std::optional<Compressed> result;
    if (const std::optional<Segments> segments = segments_of(file)) {
        result = {format::Storage::Segments, deflate(segments->bytes(), final_level, segments->breaks())};
        result = gives_back(*result, bytes) ? std::move(result) : std::nullopt;
    }
    // Segments seldom lose, but they can where most of a file repeats. What is compressed already is not tried again.
    const bool may_win = result ? trial < bytes.size() / 4 || trial < result->bytes.size() : trial < bytes.size();
    if (may_win) {
        if (Bytes plain = deflate(bytes, final_level); !result || plain.size() <= result->bytes.size()) {
            result = {format::Storage::Zstd, std::move(plain)};
        }
    }
    return result && saves(result->bytes.size(), bytes.size()) ? std::move(result) : std::nullopt;
}

} // namespace kiln::pipeline
