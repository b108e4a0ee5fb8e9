#include "pack/mesh_segments.hpp"

#include "cook/mesh/mesh_coding.hpp"

namespace kiln::pipeline {

using format::Coding;

Segments mesh_segments(const Mesh& mesh) {
    Segments segments(mesh.file().bytes());
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        if (const VertexStream stream = mesh.stream(index);
            segments.can_add(stream.data) && stream.stride <= largest_coded_vertex) {
            segments.add(Coding::Vertices, stream.data, stream.stride, encode_vertices(stream.data, stream.stride));
        }
    }
    if (const ByteSpan deltas = std::as_bytes(mesh.morph_targets().deltas); segments.can_add(deltas)) {
        segments.add(Coding::Vertices, deltas, sizeof(MorphDelta), encode_vertices(deltas, sizeof(MorphDelta)));
    }
    const std::size_t size = mesh.index_size();
    if (const ByteSpan indices = mesh.index_data().first(mesh.index_data().size() / (3 * size) * 3 * size);
        segments.can_add(indices)) {
        // The codec for triangles may turn their corners round. Cooked ones have been through it, and stay as they are.
        const Bytes triangles = encode_triangles(indices, size);
        if (std::ranges::equal(decode_triangles(triangles, indices.size() / size, size), indices)) {
            segments.add(Coding::Triangles, indices, size, triangles);
        } else {
            segments.add(Coding::Indices, indices, size, encode_indices(indices, size));
        }
    }
    segments.finish();
    return segments;
}

} // namespace kiln::pipeline
