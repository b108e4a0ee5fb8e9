#include "cook/mesh/mesh_file.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "cook/mesh/bvh.hpp"
#include "cook/mesh/mesh_coding.hpp"
#include "cook/mesh/meshlets.hpp"
#include "cook/mesh/morph_coding.hpp"
#include "cook/sealing.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {
namespace {

template <class Index>
Bytes all_indices(const std::vector<Lod>& lods) {
    Bytes bytes(sizeof(Index) *
                std::accumulate(lods.begin(), lods.end(), std::size_t{0},
                                [](std::size_t sum, const Lod& lod) { return sum + lod.indices.size(); }));
    auto* next = reinterpret_cast<Index*>(bytes.data());
    for (const Lod& lod : lods) {
        next = std::transform(lod.indices.begin(), lod.indices.end(), next,
                              [](std::uint32_t index) { return static_cast<Index>(index); });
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

/// A pack's codec turns triangles' corners round, but leaves as they are those that it has turned once.
Bytes as_a_pack_turns_them(Bytes indices, std::size_t index_size) {
    const Bytes coded = encode_triangles(indices, index_size);
    const std::size_t count = std::exchange(indices, {}).size() / index_size;
    return decode_triangles(coded, count, index_size);
}

void move_to_stored_positions(IndexedMesh& mesh, const VertexStream& stored) {
    parallel_runs(mesh.positions.size(), light_run, [&](std::size_t first, std::size_t end) {
        for (std::size_t vertex = first; vertex < end; ++vertex) {
            mesh.positions[vertex] = stored[vertex];
        }
    });
}

} // namespace

Bytes write_mesh(IndexedMesh& mesh, const std::vector<Lod>& lods, const MeshSettings& settings, double max_move,
                 const Limits& limits) {
    const VertexLayout layout = settings.layout;
    // 65,535 itself is kept out, as some APIs take it to restart a strip.
    const bool short_indices = layout != VertexLayout::Float && mesh.positions.size() <= 65535;
    format::MeshContent content{.vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
                                .index_size = short_indices ? 2U : 4U,
                                .joint_count = static_cast<std::uint32_t>(mesh.source_joints.size())};
    // A vertex under a blend shape has the errors of both.
    max_move /= mesh.morphs.empty() ? 1 : 2;
    const StoredMorphs morphs = quantize_morphs(mesh, max_move);
    content.morph_targets = morphs.view();
    Bytes indices;
    std::vector<Stream> streams;
    std::vector<TreeNode> bvh;
    parallel_calls({[&] {
                        indices = as_a_pack_turns_them(
                            short_indices ? all_indices<std::uint16_t>(lods) : all_indices<std::uint32_t>(lods),
                            content.index_size);
                    },
                    [&] {
                        streams = quantize(mesh, settings, max_move);
                        move_to_stored_positions(mesh, streams.front().view());
                        content.bounds = bounds_of(mesh.positions);
                        if (content.joint_count == 0) {
                            bvh = build_bvh(mesh.positions, lods.front().indices, content.bounds);
                        }
                    }});
    content.indices = indices;
    content.bvh = bvh;
    std::size_t payload = content.morph_targets.starts.size_bytes() + content.morph_targets.deltas.size_bytes() +
                          content.bvh.size_bytes() + indices.size() +
                          lods.size() * mesh.source_slots.size() * sizeof(IndexRange);
    for (const Stream& stream : streams) {
        payload += stream.data.size();
        VertexStream& stored = content.streams.emplace_back(stream.view());
        stored.stride = std::max(stored.stride, stream.stride);
        stored.offset_in_vertex = stream.offset_in_vertex;
    }
    std::vector<MeshletLists> meshlets(lods.size());
    parallel_for(settings.meshlets ? lods.size() : 0,
                 [&](std::size_t lod) { meshlets[lod] = build_meshlets(mesh, lods[lod]); });
    for (const MeshletLists& lists : meshlets) {
        content.meshlets.push_back(lists.view());
        payload += format::size_of(lists.view());
    }
    check_file_size(payload, limits);

    std::vector<std::vector<IndexRange>> ranges(lods.size());
    std::uint32_t first_index = 0;
    for (std::size_t index = 0; index < lods.size(); ++index) {
        const Lod& lod = lods[index];
        ranges[index] = slot_ranges(mesh, lod, first_index);
        content.lods.push_back(
            {lod.error, *std::max_element(lod.indices.begin(), lod.indices.end()) + 1, ranges[index]});
        first_index += static_cast<std::uint32_t>(lod.indices.size());
    }
    return format::write_mesh(content);
}

std::vector<std::uint32_t> used_vertices(const Mesh& mesh, std::size_t lod) {
    std::vector<bool> used(mesh.lod(lod).vertex_count);
    for (const IndexRange& range : mesh.lod(lod).ranges) {
        for (std::size_t index = 0; index < range.count; ++index) {
            used[mesh.index(range.first + index)] = true;
        }
    }
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t vertex = 0; vertex < used.size(); ++vertex) {
        if (used[vertex]) {
            vertices.push_back(vertex);
        }
    }
    return vertices;
}

} // namespace kiln::pipeline
