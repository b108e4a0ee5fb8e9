#include "cook/mesh/mesh_file.hpp"

#include <algorithm>
#include <bit>

#include "cook/sealing.hpp"
#include "kiln/mesh.hpp"
#include "schemas/mesh_generated.h"

namespace kiln::pipeline {
namespace {

template <class Index>
Bytes all_indices(const std::vector<Lod>& lods) {
    Bytes bytes;
    for (const Lod& lod : lods) {
        const std::vector<Index> indices(lod.indices.begin(), lod.indices.end());
        const ByteSpan added = std::as_bytes(std::span(indices));
        bytes.insert(bytes.end(), added.begin(), added.end());
    }
    return bytes;
}

std::vector<IndexRange> slot_ranges(const IndexedMesh& mesh, const Lod& lod, std::uint32_t first_index) {
    std::vector<IndexRange> ranges(mesh.source_slots.size());
    for (std::size_t first = 0; first < lod.indices.size(); first += 3) {
        ranges[mesh.slots[lod.indices[first]]].count += 3;
    }
    for (IndexRange& range : ranges) {
        range.first = first_index;
        first_index += range.count;
    }
    return ranges;
}

} // namespace

Bytes write_mesh(const IndexedMesh& mesh, const std::vector<Lod>& lods, const std::vector<Stream>& streams,
                 VertexLayout layout, const Limits& limits) {
    // 65,535 itself is kept out, as some APIs take it to restart a strip.
    const bool short_indices = layout == VertexLayout::Compact && mesh.positions.size() <= 65535;
    const Bytes indices = short_indices ? all_indices<std::uint16_t>(lods) : all_indices<std::uint32_t>(lods);
    std::size_t payload = indices.size() + lods.size() * mesh.source_slots.size() * sizeof(IndexRange);
    for (const Stream& stream : streams) {
        payload += stream.data.size();
    }
    flatbuffers::FlatBufferBuilder builder = start_file(payload, limits);

    // What is added first ends up last, so the tables are together at the start of the file.
    const auto index_buffer = add_buffer(builder, indices);
    std::vector<flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>> buffers;
    buffers.reserve(streams.size());
    for (const Stream& stream : streams) {
        buffers.push_back(add_buffer(builder, stream.data));
    }
    std::vector<flatbuffers::Offset<schema::Stream>> stream_tables;
    for (const Stream& stream : streams) {
        const auto scale = std::bit_cast<schema::Vec4>(stream.scale);
        const auto offset = std::bit_cast<schema::Vec4>(stream.offset);
        stream_tables.push_back(schema::CreateStream(
            builder, static_cast<schema::Attribute>(stream.attribute), static_cast<schema::VertexFormat>(stream.format),
            size_of(stream.format), &scale, &offset, buffers[stream_tables.size()]));
    }
    std::vector<flatbuffers::Offset<schema::MeshLod>> lod_tables;
    std::uint32_t first_index = 0;
    for (const Lod& lod : lods) {
        const auto ranges = add_structs<schema::IndexRange>(builder, slot_ranges(mesh, lod, first_index));
        const std::uint32_t vertex_count = *std::max_element(lod.indices.begin(), lod.indices.end()) + 1;
        lod_tables.push_back(schema::CreateMeshLod(builder, lod.error, vertex_count, ranges));
        first_index += static_cast<std::uint32_t>(lod.indices.size());
    }
    const auto stream_list = builder.CreateVector(stream_tables);
    const auto lod_list = builder.CreateVector(lod_tables);
    const auto bounds = std::bit_cast<schema::Box>(bounds_of(mesh.positions));
    schema::FinishMeshBuffer(builder,
                             schema::CreateMesh(builder, static_cast<std::uint32_t>(mesh.positions.size()), stream_list,
                                                short_indices ? 2 : 4, index_buffer, lod_list,
                                                static_cast<std::uint32_t>(mesh.source_slots.size()),
                                                static_cast<std::uint32_t>(mesh.source_joints.size()), &bounds));
    return seal(builder);
}

} // namespace kiln::pipeline
