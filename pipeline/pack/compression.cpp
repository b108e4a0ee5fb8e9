#include "pack/compression.hpp"

#include <algorithm>

#include <zstd.h>

#include "cook/mesh/mesh_coding.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {
namespace {

using format::Coding;

Bytes deflate(ByteSpan bytes) {
    // Past this level the time doubles for a percent.
    constexpr int level = 12;
    Bytes result(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress(result.data(), result.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(ZSTD_getErrorName(size));
    }
    result.resize(size);
    return result;
}

Bytes mesh_segments(const Mesh& mesh) {
    const ByteSpan file = mesh.file().bytes();
    const std::byte* done = file.data();
    Bytes segments;
    const auto add = [&](Coding coding, ByteSpan part, std::size_t element_size, ByteSpan coded) {
        append(segments, format::Segment{coding, static_cast<std::uint16_t>(element_size),
                                         static_cast<std::uint32_t>(part.size() / element_size),
                                         static_cast<std::uint32_t>(coded.size())});
        segments.insert(segments.end(), coded.begin(), coded.end());
        done = part.data() + part.size();
    };
    const auto add_raw_up_to = [&](const std::byte* end) { add(Coding::Raw, {done, end}, 1, {done, end}); };
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        if (const VertexStream stream = mesh.stream(index);
            stream.data.data() >= done && stream.stride <= largest_coded_vertex) {
            add_raw_up_to(stream.data.data());
            add(Coding::Vertices, stream.data, stream.stride, encode_vertices(stream.data, stream.stride));
        }
    }
    if (const ByteSpan deltas = std::as_bytes(mesh.morph_targets().deltas); !deltas.empty() && deltas.data() >= done) {
        add_raw_up_to(deltas.data());
        add(Coding::Vertices, deltas, sizeof(MorphDelta), encode_vertices(deltas, sizeof(MorphDelta)));
    }
    const std::size_t size = mesh.index_size();
    const ByteSpan indices = mesh.index_data().first(mesh.index_data().size() / (3 * size) * 3 * size);
    add_raw_up_to(indices.data());
    // The codec for triangles may turn their corners round. Cooked ones have been through it, and stay as they are.
    const Bytes triangles = encode_triangles(indices, size);
    if (const Bytes decoded = decode_triangles(triangles, indices.size() / size, size);
        std::equal(decoded.begin(), decoded.end(), indices.begin())) {
        add(Coding::Triangles, indices, size, triangles);
    } else {
        add(Coding::Indices, indices, size, encode_indices(indices, size));
    }
    add_raw_up_to(file.data() + file.size());
    return segments;
}

bool gives_back(const Compressed& compressed, ByteSpan original) {
    Bytes bytes(original.size());
    return format::decompress(compressed.storage, compressed.bytes, bytes) &&
           std::equal(bytes.begin(), bytes.end(), original.begin());
}

} // namespace

std::optional<Compressed> compress(const Blob& file) {
    const ByteSpan bytes = file.bytes();
    if (bytes.size() > format::largest_compressed) {
        return std::nullopt;
    }
    std::optional<Compressed> result;
    if (const Result<Mesh> mesh = Mesh::open(file, Trust::Trusted)) {
        result = {format::Storage::Mesh, deflate(mesh_segments(*mesh))};
    }
    if (!result || !gives_back(*result, bytes)) {
        result = {format::Storage::Zstd, deflate(bytes)};
    }
    constexpr std::size_t least_saving = 16;
    return result->bytes.size() + bytes.size() / least_saving < bytes.size() ? result : std::nullopt;
}

} // namespace kiln::pipeline
