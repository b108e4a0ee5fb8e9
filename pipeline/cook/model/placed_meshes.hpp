#pragma once

#include <vector>

#include "cook/model/cook_mesh.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// A node's mesh, drawn at a node: its own, or for an artist's LOD often that of the finest one.
struct Placed {
    std::uint32_t owner = 0;
    std::uint32_t node = 0;
};

/// What the vertices of a model take up.
struct Extents {
    /// At rest, in model space.
    Box model;
    /// The same without hidden meshes.
    Box shown;
    /// For each node, in its own space, around the vertices that it moves.
    std::vector<Box> boxes;
    /// For each node, the distance to the farthest of those.
    std::vector<float> radii;
};

/// A prepared scene with its cooked meshes, at rest.
class PlacedMeshes {
public:
    PlacedMeshes(const SourceScene& scene, const std::vector<CookedMesh>& meshes)
        : scene_(scene), meshes_(meshes), rest_(rest_matrices(scene)), hidden_(hidden_nodes(scene)) {}

    [[nodiscard]] const SourceScene& scene() const { return scene_; }
    [[nodiscard]] const glm::dmat4& matrix(std::uint32_t node) const { return rest_[node]; }
    [[nodiscard]] bool is_hidden(const Placed& placed) const { return hidden_[placed.node]; }
    [[nodiscard]] const CookedMesh& mesh_of(std::uint32_t owner) const { return meshes_[scene_.nodes[owner].mesh]; }

    /// Returns the mesh's vertices in model space: at rest, or with the nodes at `matrices`.
    [[nodiscard]] std::vector<glm::vec3> points(const Placed& placed) const { return points(placed, rest_); }
    [[nodiscard]] std::vector<glm::vec3> points(const Placed& placed, const std::vector<glm::dmat4>& matrices) const;

    [[nodiscard]] Extents extents(const std::vector<Placed>& all) const;

private:
    void add_skinned(const Placed& placed, Extents& extents) const;

    const SourceScene& scene_;
    const std::vector<CookedMesh>& meshes_;
    std::vector<glm::dmat4> rest_;
    std::vector<bool> hidden_;
};

} // namespace kiln::pipeline
