#include "handles.hpp"
#include "kiln/api_formats.hpp"

using namespace kiln;
using namespace kiln::c;

static_assert(static_cast<int>(Attribute::DualQuaternion) == KILN_DUAL_QUATERNION);
static_assert(static_cast<int>(VertexFormat::Unorm1010102) == KILN_UNORM1010102);

namespace {

kiln_stream plain_stream(const VertexStream& own) {
    kiln_stream stream{number_of(own.attribute), number_of(own.format), vulkan_format(own.format),
                       dxgi_format(own.format),  own.buffer_start,      own.stride,
                       own.offset_in_vertex};
    store(own.scale, stream.scale);
    store(own.offset, stream.offset);
    return stream;
}

VertexStream stream_of(const Mesh& mesh, std::uint32_t number) {
    const auto attribute = static_cast<Attribute>(below(number, KILN_DUAL_QUATERNION + 1, "the attribute"));
    const std::optional<VertexStream> stream = mesh.find_stream(attribute);
    if (!stream) {
        fail(KILN_NOT_FOUND, to_string(attribute), "the mesh has no such stream");
    }
    return *stream;
}

} // namespace

kiln_status kiln_mesh_get_info(const kiln_mesh* mesh, kiln_mesh_info* info) {
    return guarded(__func__, [&] {
        const Mesh& own = viewed(mesh);
        const MorphTargets targets = own.morph_targets();
        *given(info) = {.data = own.data().data(),
                        .data_size = own.data().size(),
                        .index_start = own.index_start(),
                        .index_size = own.index_size(),
                        .vertex_count = own.vertex_count(),
                        .stream_count = number_of(own.stream_count()),
                        .slot_count = own.slot_count(),
                        .lod_count = number_of(own.lod_count()),
                        .joint_count = own.joint_count(),
                        .morph_target_count = targets.count,
                        .morph_step = targets.step,
                        .bounds = std::bit_cast<kiln_box>(own.bounds()),
                        .morph_starts = array_of<std::uint32_t>(targets.starts),
                        .morph_deltas = array_of<MorphDelta>(targets.deltas)};
    });
}

kiln_status kiln_mesh_get_stream(const kiln_mesh* mesh, uint32_t index, kiln_stream* stream) {
    return guarded(__func__, [&] {
        const Mesh& own = viewed(mesh);
        *given(stream) = plain_stream(own.stream(below(index, own.stream_count(), "the stream")));
    });
}

kiln_status kiln_mesh_find_stream(const kiln_mesh* mesh, uint32_t attribute, kiln_stream* stream) {
    return guarded(__func__, [&] { *given(stream) = plain_stream(stream_of(viewed(mesh), attribute)); });
}

kiln_status kiln_mesh_get_lod(const kiln_mesh* mesh, uint32_t index, kiln_mesh_lod* lod) {
    return guarded(__func__, [&] {
        const Mesh& own = viewed(mesh);
        const MeshLod level = own.lod(below(index, own.lod_count(), "the LOD"));
        const Meshlets meshlets = own.meshlets(index);
        *given(lod) = {level.error,
                       level.vertex_count,
                       array_of<kiln_index_range>(level.ranges),
                       array_of<Meshlet>(meshlets.meshlets),
                       array_of<std::uint32_t>(meshlets.vertices),
                       array_of<std::uint8_t>(meshlets.triangles),
                       count_of(meshlets.meshlets),
                       count_of(meshlets.vertices),
                       count_of(meshlets.triangles)};
    });
}

kiln_status kiln_mesh_decode(const kiln_mesh* mesh, uint32_t attribute, uint32_t first, uint32_t count, float* values) {
    return guarded(__func__, [&] {
        const std::size_t total = viewed(mesh).vertex_count();
        below(count, total - below(first, total + 1, "the first vertex") + 1, "the count");
        const VertexStream stream = stream_of(viewed(mesh), attribute);
        for (std::size_t index = 0; index < count; ++index) {
            store(stream[first + index], given(values) + 4 * index);
        }
    });
}
