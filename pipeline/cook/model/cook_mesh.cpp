#include "cook/model/cook_mesh.hpp"

#include <ranges>

#include "cook/lod/lods.hpp"
#include "cook/lod/pose_choice.hpp"
#include "cook/lod/shape_poses.hpp"
#include "cook/mesh/distinct.hpp"
#include "cook/mesh/mesh_file.hpp"
#include "cook/mesh/normals.hpp"
#include "cook/mesh/ordering.hpp"
#include "cook/mesh/tangents.hpp"
#include "cook/mesh/weld.hpp"

namespace kiln::pipeline {
namespace {

void forget_normals(SourceMesh& source) {
    source.normals = {};
    source.tangents = {};
    source.smoothing = Smoothing::Unknown;
    source.smoothing_numbers = {};
    for (SourceBlendShape& shape : source.shapes) {
        std::ranges::for_each(shape.targets, [](SourceMorphTarget& target) { target.has_normals = false; });
    }
}

/// Returns `CookedMesh::smooth_vertex_count`. Flat shading is usually meant in a mesh with few triangles or large
/// faces.
std::size_t count_if_smooth(const IndexedMesh& mesh) {
    constexpr std::size_t dense = 10'000;
    const std::size_t triangles = mesh.indices.size() / 3;
    if (triangles < dense || 2 * mesh.positions.size() < 5 * triangles) {
        return 0;
    }
    std::vector<std::array<float, 5>> without_normals(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < without_normals.size(); ++vertex) {
        const glm::vec3 position = mesh.positions[vertex] + 0.0F;
        const glm::vec2 uv = mesh.uvs[0].empty() ? glm::vec2(0.0F) : mesh.uvs[0][vertex] + 0.0F;
        without_normals[vertex] = {position.x, position.y, position.z, uv.x, uv.y};
    }
    const auto is_flat = [&mesh](std::size_t triangle) {
        return mesh.normals[mesh.indices[3 * triangle]] == mesh.normals[mesh.indices[3 * triangle + 1]];
    };
    const auto flat =
        static_cast<std::size_t>(std::ranges::count_if(std::views::iota(std::size_t{0}, triangles), is_flat));
    const std::size_t count = number_distinct(without_normals).count;
    return 2 * flat > triangles && 3 * count < mesh.positions.size() ? count : 0;
}

/// Takes the source by value, so that its memory is free again before simplifying starts.
CookedMesh index_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings) {
    if (settings.recompute_normals) {
        forget_normals(source);
    }
    complete_normals(source, settings.crease);
    const Triangles triangles = triangulate(source);
    if (!needs.tangent_spaces.empty() || settings.layout != VertexLayout::Compact) {
        complete_tangents(source, triangles, needs.tangent_spaces);
    } else {
        source.tangents = {};
    }
    const SkinWeights weights = gather_skin_weights(source, settings.influences);
    CookedMesh cooked{.geometry = weld(source, triangles, weights, gather_morph_rows(source, triangles),
                                       direction_steps(settings.layout)),
                      .shapes = std::move(source.shapes),
                      .dropped_weight = weights.dropped_weight};
    for (SourceBlendShape& shape : cooked.shapes) {
        std::ranges::for_each(shape.targets, [](SourceMorphTarget& target) { target = {target.full_weight}; });
    }
    bake_targets(cooked.geometry, saved_shares(cooked.shapes));
    return cooked;
}

std::vector<MeshPose> telling_poses(const CookedMesh& cooked, const MeshNeeds& needs) {
    const IndexedMesh& mesh = cooked.geometry;
    std::vector<MeshPose> poses;
    if (!mesh.skins.empty()) {
        std::vector<MeshPose> candidates = needs.poses();
        for (const std::size_t number : choose_poses(mesh, mesh.indices, candidates)) {
            poses.push_back(std::move(candidates[number]));
        }
    }
    add_shape_poses(mesh, cooked.shapes, needs.shape_mixes, poses);
    return poses;
}

} // namespace

CookedMesh cook_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings, const Limits& limits) {
    CookedMesh cooked = index_mesh(std::move(source), needs, settings);
    IndexedMesh& mesh = cooked.geometry;
    if (mesh.indices.empty()) {
        return {};
    }
    cooked.smooth_vertex_count = settings.recompute_normals ? 0 : count_if_smooth(mesh);
    const double max_move = settings.precision / needs.scale;
    std::optional<std::vector<Lod>> coarser = std::vector<Lod>();
    if (needs.generate_lods && settings.lods.max_count > 1) {
        coarser = build_coarser_lods(mesh, telling_poses(cooked, needs), settings, max_move);
    }
    cooked.lods_skipped = !coarser;
    std::vector<Lod> lods = std::move(coarser).value_or(std::vector<Lod>());
    lods.insert(lods.begin(), Lod{std::move(mesh.indices)});
    order_coarse_first(mesh, lods);
    cooked.file = write_mesh(mesh, lods, settings, max_move, limits);
    cooked.lods = std::move(lods);
    return cooked;
}

} // namespace kiln::pipeline
