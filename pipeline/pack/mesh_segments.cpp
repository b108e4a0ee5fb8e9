#include "pack/mesh_segments.hpp"

#include "cook/mesh/mesh_coding.hpp"
#include "pack/geometry_encoder.hpp"

namespace kiln::pipeline {

using format::Coding;

std::optional<Segments> mesh_segments(const Mesh& mesh) {
    const std::size_t size = mesh.index_size();
    const ByteSpan indices = mesh.index_data().first(mesh.index_data().size() / (3 * size) * 3 * size);
    std::vector<format::PredictedVertex> vertices = format::find_neighbours(indices, size, mesh.vertex_count());
    if (vertices.empty()) {
        return std::nullopt;
    }
    GeometryEncoder geometry(std::move(vertices));
    Segments segments(mesh.file().bytes());
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const VertexStream stream = mesh.stream(index);
        const ByteSpan buffer =
            mesh.data().subspan(stream.buffer_start, std::size_t{stream.stride} * mesh.vertex_count());
        if (stream.offset_in_vertex > 0 || segments.can_add(buffer)) {
            segments.add(Coding::PredictedVertices, stream.offset_in_vertex > 0 ? buffer.last(0) : buffer,
                         stream.stride, geometry.encode_vertices(stream));
        }
    }
    if (const ByteSpan deltas = std::as_bytes(mesh.morph_targets().deltas); segments.can_add(deltas)) {
        const ByteSpan starts = std::as_bytes(mesh.morph_targets().starts);
        segments.add(Coding::Vertices, starts, sizeof(std::uint32_t), encode_vertices(starts, sizeof(std::uint32_t)));
        segments.add(Coding::Vertices, deltas, sizeof(MorphDelta), encode_vertices(deltas, sizeof(MorphDelta)));
    }
    if (segments.can_add(indices)) {
        // The codec for triangles may turn their corners round. Cooked ones have been through it, and stay as they are.
        const Bytes triangles = encode_triangles(indices, size);
        if (std::ranges::equal(decode_triangles(triangles, indices.size() / size, size), indices)) {
            // A code for each triangle comes first, and is of another sort than the rest.
            const auto codes_end = triangles.begin() + static_cast<std::ptrdiff_t>(1 + indices.size() / size / 3);
            segments.add(Coding::Triangles, indices, size,
                         std::array{Bytes(triangles.begin(), codes_end), Bytes(codes_end, triangles.end())});
        } else {
            segments.add(Coding::Indices, indices, size, encode_indices(indices, size));
        }
    }
    if (const ByteSpan bvh = std::as_bytes(mesh.tree()); segments.can_add(bvh)) {
        segments.add(Coding::Bvh, bvh, sizeof(TreeNode), GeometryEncoder::encode_bvh(mesh));
    }
    segments.finish();
    return segments;
}

} // namespace kiln::pipeline
