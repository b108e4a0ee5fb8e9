#include "kiln-gl/preview/posed_geometry.hpp"

#include "kiln/skinning.hpp"

namespace kiln::tool {
namespace {

void add_copy(const DrawList& list, const DrawBatch& batch, std::uint32_t copy, PosedGeometry& geometry) {
    const Mesh& mesh = *batch.mesh.resource;
    const MeshLod lod = mesh.lod(batch.lod);
    const std::size_t first = geometry.positions.size();
    geometry.positions.resize(first + lod.vertex_count);
    geometry.normals.resize(first + lod.vertex_count);
    deform_vertices(mesh, list.deformation(batch, copy),
                    {std::span(geometry.positions).subspan(first), std::span(geometry.normals).subspan(first)});
    const glm::mat4& matrix = list.matrices()[copy];
    const glm::mat3 turn = normal_matrix(matrix);
    for (std::size_t vertex = first; vertex < geometry.positions.size(); ++vertex) {
        geometry.positions[vertex] = matrix * glm::vec4(geometry.positions[vertex], 1.0F);
        const glm::vec3 normal = turn * geometry.normals[vertex];
        geometry.normals[vertex] = glm::length(normal) > 0.0F ? glm::normalize(normal) : normal;
    }
    for (const IndexRange& range : lod.ranges) {
        for (std::size_t corner = 0; corner < range.count; ++corner) {
            const std::size_t place = batch.mirrored ? corner / 3 * 3 + 2 - corner % 3 : corner;
            geometry.indices.push_back(static_cast<std::uint32_t>(first + mesh.index(range.first + place)));
        }
    }
}

} // namespace

PosedGeometry posed_geometry(Scene& scene) {
    View everything;
    everything.planes.fill({0.0F, 0.0F, 0.0F, 1.0F});
    everything.chooses_lods = false;
    DrawList list;
    scene.collect(everything, list);
    PosedGeometry geometry;
    for (const DrawBatch& batch : list.batches()) {
        for (std::uint32_t copy = batch.first; copy < batch.first + batch.count; ++copy) {
            add_copy(list, batch, copy, geometry);
        }
    }
    return geometry;
}

} // namespace kiln::tool
