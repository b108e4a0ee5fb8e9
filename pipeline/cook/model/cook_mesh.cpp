#include "cook/model/cook_mesh.hpp"

#include "cook/lod/lods.hpp"
#include "cook/mesh/mesh_file.hpp"
#include "cook/mesh/normals.hpp"
#include "cook/mesh/ordering.hpp"
#include "cook/mesh/tangents.hpp"
#include "cook/mesh/weld.hpp"

namespace kiln::pipeline {
namespace {

/// Takes the source by value, so that its memory is free again before simplifying starts.
CookedMesh index_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings) {
    complete_normals(source, settings.crease);
    const Triangles triangles = triangulate(source);
    if (!needs.tangent_spaces.empty() || settings.layout == VertexLayout::Float) {
        complete_tangents(source, triangles, needs.tangent_spaces);
    } else {
        source.tangents = {};
    }
    const SkinWeights weights = gather_skin_weights(source, settings.influences);
    return {.geometry = weld(source, triangles, weights, direction_steps(settings.layout)),
            .dropped_weight = weights.dropped_weight};
}

} // namespace

CookedMesh cook_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings, const Limits& limits) {
    CookedMesh cooked = index_mesh(std::move(source), needs, settings);
    IndexedMesh& mesh = cooked.geometry;
    if (mesh.indices.empty()) {
        return {};
    }
    std::optional<std::vector<Lod>> coarser =
        build_coarser_lods(mesh, needs.generate_lods ? settings.lods : LodSettings{.max_count = 1});
    cooked.lods_skipped = !coarser;
    std::vector<Lod> lods = std::move(coarser).value_or(std::vector<Lod>());
    lods.insert(lods.begin(), Lod{std::move(mesh.indices)});
    order_coarse_first(mesh, lods);
    cooked.file = write_mesh(mesh, lods, settings.layout, settings.precision / needs.scale, limits);
    for (const Lod& lod : lods) {
        cooked.lods.push_back({lod.indices.size() / 3, lod.error});
    }
    mesh.indices = std::move(lods.front().indices);
    return cooked;
}

} // namespace kiln::pipeline
