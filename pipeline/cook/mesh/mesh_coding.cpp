#include "cook/mesh/mesh_coding.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include <meshoptimizer.h>

namespace kiln::pipeline {
namespace {

template <class Encode>
Bytes encoded(std::size_t most, Encode encode) {
    static std::once_flag chosen;
    std::call_once(chosen, [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
    });
    Bytes bytes(most);
    bytes.resize(encode(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()));
    return bytes;
}

template <class Bound, class Encode>
Bytes encoded_indices(ByteSpan bytes, std::size_t index_size, Bound bound, Encode encode) {
    std::vector<unsigned> indices(bytes.size() / index_size);
    const auto widen = [&]<class Index>(Index stored) {
        for (std::size_t index = 0; index < indices.size(); ++index) {
            std::memcpy(&stored, &bytes[sizeof stored * index], sizeof stored);
            indices[index] = stored;
        }
    };
    index_size == 2 ? widen(std::uint16_t{}) : widen(std::uint32_t{});
    const std::size_t vertex_count =
        indices.empty() ? 0 : std::size_t{*std::max_element(indices.begin(), indices.end())} + 1;
    return encoded(bound(indices.size(), vertex_count), [&](unsigned char* to, std::size_t room) {
        return encode(to, room, indices.data(), indices.size());
    });
}

} // namespace

Bytes encode_vertices(ByteSpan vertices, std::size_t stride) {
    const std::size_t count = vertices.size() / stride;
    return encoded(meshopt_encodeVertexBufferBound(count, stride), [&](unsigned char* to, std::size_t room) {
        return meshopt_encodeVertexBuffer(to, room, vertices.data(), count, stride);
    });
}

Bytes encode_triangles(ByteSpan indices, std::size_t index_size) {
    return encoded_indices(indices, index_size, meshopt_encodeIndexBufferBound, meshopt_encodeIndexBuffer<unsigned>);
}

Bytes decode_triangles(ByteSpan coded, std::size_t index_count, std::size_t index_size) {
    Bytes indices(index_count * index_size);
    if (meshopt_decodeIndexBuffer(indices.data(), index_count, index_size,
                                  reinterpret_cast<const unsigned char*>(coded.data()), coded.size()) != 0) {
        throw std::runtime_error("coded triangles cannot be decoded");
    }
    return indices;
}

Bytes encode_indices(ByteSpan indices, std::size_t index_size) {
    return encoded_indices(indices, index_size, meshopt_encodeIndexSequenceBound,
                           meshopt_encodeIndexSequence<unsigned>);
}

} // namespace kiln::pipeline
