#include "cook/mesh/meshlets.hpp"

#include <algorithm>

#include <meshoptimizer.h>
#include <glm/gtc/type_ptr.hpp>

#include "base/parallel.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {
namespace {

MeshletLists meshlets_of_patch(const IndexedMesh& mesh, const Indices& indices) {
    constexpr float cone_weight = 0.25F;
    const Patch patch(indices);
    std::vector<glm::vec3> positions(patch.vertices.size());
    std::ranges::transform(patch.vertices, positions.begin(),
                           [&](std::uint32_t vertex) { return mesh.positions[vertex]; });
    std::vector<meshopt_Meshlet> built(
        meshopt_buildMeshletsBound(indices.size(), Meshlet::max_vertices, Meshlet::max_triangles));
    Indices vertices(built.size() * Meshlet::max_vertices);
    std::vector<std::uint8_t> triangles(built.size() * Meshlet::max_triangles * 3);
    built.resize(meshopt_buildMeshlets(built.data(), vertices.data(), triangles.data(), patch.indices.data(),
                                       indices.size(), &positions[0].x, positions.size(), sizeof(glm::vec3),
                                       Meshlet::max_vertices, Meshlet::max_triangles, cone_weight));
    MeshletLists lists;
    for (const meshopt_Meshlet& one : built) {
        const std::span own_vertices = std::span(vertices).subspan(one.vertex_offset, one.vertex_count);
        const std::span own_triangles =
            std::span(triangles).subspan(one.triangle_offset, std::size_t{3} * one.triangle_count);
        const meshopt_Bounds bounds =
            meshopt_computeMeshletBounds(own_vertices.data(), own_triangles.data(), one.triangle_count, &positions[0].x,
                                         positions.size(), sizeof(glm::vec3));
        Meshlet meshlet{.centre = glm::make_vec3(bounds.center),
                        .radius = bounds.radius,
                        .cone_apex = glm::make_vec3(bounds.cone_apex),
                        .cone_cutoff = bounds.cone_cutoff,
                        .cone_axis = glm::make_vec3(bounds.cone_axis),
                        .slot = mesh.slots[indices[0]],
                        .first_vertex = static_cast<std::uint32_t>(lists.vertices.size()),
                        .vertex_count = one.vertex_count,
                        .first_corner = static_cast<std::uint32_t>(lists.triangles.size()),
                        .triangle_count = one.triangle_count};
        // The library's sphere leaves out triangles with no area, and its cone is all zeros if none has any.
        for (const std::uint32_t vertex : own_vertices) {
            meshlet.radius = std::max(meshlet.radius, glm::distance(meshlet.centre, positions[vertex]));
            lists.vertices.push_back(patch.vertices[vertex]);
        }
        meshlet.cone_cutoff = meshlet.cone_axis == glm::vec3(0.0F) ? 1.0F : meshlet.cone_cutoff;
        lists.meshlets.push_back(meshlet);
        lists.triangles.insert(lists.triangles.end(), own_triangles.begin(), own_triangles.end());
        lists.triangles.resize((lists.triangles.size() + 3) / 4 * 4);
    }
    return lists;
}

} // namespace

MeshletLists build_meshlets(const IndexedMesh& mesh, const Lod& lod) {
    std::vector<Indices> patches;
    for (auto first = lod.indices.begin(); first != lod.indices.end();) {
        const auto end = std::find_if(first, lod.indices.end(),
                                      [&](std::uint32_t vertex) { return mesh.slots[vertex] != mesh.slots[*first]; });
        const std::span slot(first, end);
        std::ranges::move(split_by_place(mesh.positions, slot, patch_count(slot.size() / 3)),
                          std::back_inserter(patches));
        first = end;
    }
    std::vector<MeshletLists> parts(patches.size());
    parallel_for(parts.size(), [&](std::size_t part) { parts[part] = meshlets_of_patch(mesh, patches[part]); });
    MeshletLists all;
    for (const MeshletLists& part : parts) {
        for (Meshlet meshlet : part.meshlets) {
            meshlet.first_vertex += static_cast<std::uint32_t>(all.vertices.size());
            meshlet.first_corner += static_cast<std::uint32_t>(all.triangles.size());
            all.meshlets.push_back(meshlet);
        }
        all.vertices.insert(all.vertices.end(), part.vertices.begin(), part.vertices.end());
        all.triangles.insert(all.triangles.end(), part.triangles.begin(), part.triangles.end());
    }
    return all;
}

} // namespace kiln::pipeline
