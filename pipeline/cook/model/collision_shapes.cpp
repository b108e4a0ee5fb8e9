#include "cook/model/collision_shapes.hpp"

#include "base/disjoint_sets.hpp"

namespace kiln::pipeline {
namespace {

using Corners = std::vector<glm::dvec3>;

/// Returns the points of each piece that no triangle joins to another.
std::map<std::uint32_t, Corners> connected_pieces(const Corners& corners) {
    const CookedShape mesh = mesh_shape(corners);
    DisjointSets sets;
    sets.reset(mesh.vertices.size());
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        sets.join(mesh.indices[corner], mesh.indices[corner / 3 * 3]);
    }
    std::map<std::uint32_t, Corners> pieces;
    for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        pieces[sets.find(vertex)].emplace_back(mesh.vertices[vertex]);
    }
    return pieces;
}

std::vector<CookedShape> named_shapes(const SourceScene& scene, const glm::dvec3& origin) {
    std::vector<CookedShape> shapes;
    for (const SourceCollider& collider : scene.colliders) {
        Corners corners = collider.corners;
        std::ranges::for_each(corners, [&origin](glm::dvec3& corner) { corner -= origin; });
        for (const auto& [number, piece] :
             collider.has_pieces ? connected_pieces(corners) : std::map{std::pair(0U, corners)}) {
            shapes.push_back(collider.kind == ShapeKind::Mesh   ? mesh_shape(piece)
                             : collider.kind == ShapeKind::Hull ? hull_shape(piece)
                                                                : primitive_shape(collider.kind, piece, collider.axes));
            shapes.back().node = collider.node;
        }
    }
    return shapes;
}

/// Calls `visit` with the node and the triangles of each mesh that a LOD draws.
template <class Visit>
void each_drawn_mesh(const PlacedMeshes& model, const std::vector<LodChain>& chains, const LodChoice& lod,
                     Visit visit) {
    for (std::size_t chain = 0; chain < chains.size(); ++chain) {
        const ChainStep& step = chains[chain].steps[lod.steps[chain]];
        for (const Placed& placed : step.meshes) {
            if (model.is_hidden(placed)) {
                continue;
            }
            const CookedMesh& mesh = model.mesh_of(placed.owner);
            const std::vector<glm::vec3> points = model.points(placed);
            Corners corners;
            std::ranges::transform(mesh.lods[step.mesh_lod].indices, std::back_inserter(corners),
                                   [&points](std::uint32_t vertex) { return glm::dvec3(points[vertex]); });
            if (mesh.geometry.skins.empty() && glm::determinant(model.matrix(placed.node)) < 0) {
                std::ranges::reverse(corners);
            }
            visit(placed.node, corners);
        }
    }
}

/// Returns the lowest node that is above or at both, if there is one.
std::uint32_t common_ancestor(const SourceScene& scene, std::uint32_t one, std::uint32_t other) {
    while (one != other && one != no_index && other != no_index) {
        std::uint32_t& later = one > other ? one : other;
        later = scene.nodes[later].parent;
    }
    return one == other ? one : no_index;
}

/// Returns the node that a shape around all these moves with: their common ancestor, or else a root that keeps still.
std::uint32_t holder_of(const SourceScene& scene, const std::vector<std::uint32_t>& nodes) {
    std::uint32_t common = nodes.front();
    for (const std::uint32_t node : nodes) {
        common = common_ancestor(scene, common, node);
    }
    if (common != no_index) {
        return common;
    }
    std::vector<bool> moves(scene.nodes.size());
    for (const SourceClip& clip : scene.clips) {
        for (const SourceTrack& track : clip.tracks) {
            moves[track.node] = moves[track.node] || track.frames.size() > 1;
        }
    }
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent == no_index && !moves[node]) {
            return node;
        }
    }
    return 0;
}

} // namespace

std::optional<std::vector<CookedShape>> make_collision_shapes(const PlacedMeshes& model,
                                                              const std::vector<LodChain>& chains, const LodChoice& lod,
                                                              const glm::dvec3& origin, const Settings& settings) {
    const Collision kind = settings.scene.collision.kind;
    if (kind == Collision::Auto) {
        return model.scene().colliders.empty() ? std::nullopt : std::optional(named_shapes(model.scene(), origin));
    }
    std::vector<CookedShape> shapes;
    if (kind == Collision::None) {
        return shapes;
    }
    Corners points;
    Box box;
    std::vector<std::uint32_t> nodes;
    std::uint64_t triangles = 0;
    each_drawn_mesh(model, chains, lod, [&](std::uint32_t node, const Corners& corners) {
        settings.limits.triangles.check(triangles += corners.size() / 3, "triangles in collision shapes");
        nodes.push_back(node);
        if (kind == Collision::Mesh) {
            shapes.emplace_back(mesh_shape(corners)).node = node;
        } else if (kind == Collision::Hull) {
            const std::vector<glm::vec3> distinct = welded_shape(corners).vertices;
            points.insert(points.end(), distinct.begin(), distinct.end());
        } else {
            std::ranges::for_each(corners, [&box](const glm::dvec3& corner) { box.add(glm::vec3(corner)); });
        }
    });
    for (unsigned corner = 0; corner < 8 && !box.empty(); ++corner) {
        points.emplace_back(box.corner(corner));
    }
    if (!points.empty()) {
        shapes.push_back(kind == Collision::Box ? primitive_shape(ShapeKind::Box, points, glm::dmat3(1.0))
                                                : hull_shape(points, settings.scene.collision.hull_vertices));
        shapes.back().node = holder_of(model.scene(), nodes);
    }
    // A model that draws nothing has nothing to replace its own shapes with.
    return nodes.empty() ? named_shapes(model.scene(), origin) : shapes;
}

} // namespace kiln::pipeline
