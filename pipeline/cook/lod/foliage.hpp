#pragma once

#include <span>
#include <vector>

#include "cook/mesh/distinct.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// A mesh's leaves: many small, flat, loose pieces that face every way. Joining their vertices would strip the plant
/// bare, so in a LOD one leaf stands for its neighbours, and grows to cover what they did.
class Foliage {
public:
    /// A leaf at another place and size.
    struct StandIn {
        std::uint32_t leaf = 0;
        glm::vec3 centre{0.0F};
        float scale = 1.0F;
    };

    /// `places` numbers the mesh's positions.
    Foliage(const IndexedMesh& mesh, const Distinct& places);

    /// The mesh's triangles that are in no leaf.
    [[nodiscard]] const std::vector<std::uint32_t>& other_indices() const { return others_; }
    [[nodiscard]] std::size_t triangle_count() const { return indices_.size() / 3; }

    /// Returns about that share of the leaves, evenly spread, and one of each material at least. Only so many grow that
    /// they need about `new_vertices`. The others stay as they are.
    [[nodiscard]] std::vector<StandIn> thin(float share, std::size_t new_vertices) const;
    [[nodiscard]] std::size_t triangle_count(std::span<const StandIn> stand_ins) const;
    /// Whether they are too few to fill the crown, however they grow.
    [[nodiscard]] bool is_bare(std::span<const StandIn> stand_ins) const;
    /// Three for each triangle, all within the mesh's bounds.
    [[nodiscard]] std::vector<glm::vec3> corners(std::span<const StandIn> stand_ins) const;
    /// Returns the indices of their triangles, and adds the vertices of those that have grown to `mesh`.
    [[nodiscard]] std::vector<std::uint32_t> add(std::span<const StandIn> stand_ins, IndexedMesh& mesh) const;

private:
    struct Leaf {
        /// Its run of `indices_`.
        std::size_t first = 0;
        std::size_t count = 0;
        glm::vec3 centre{0.0F};
        glm::vec3 normal{0.0F};
        float area = 0.0F;
        /// The mean square of its corners' distances from its centre.
        float spread = 0.0F;
    };
    using Cluster = std::span<std::uint32_t>;

    [[nodiscard]] std::span<const std::uint32_t> indices_of(const Leaf& leaf) const;
    [[nodiscard]] glm::vec3 place(const StandIn& stand_in, std::uint32_t vertex) const;
    bool take_leaf(std::span<const std::uint32_t> indices);
    void divide(Cluster leaves, std::size_t count, std::vector<Cluster>& clusters) const;
    [[nodiscard]] bool face_every_way(std::vector<std::uint32_t> leaves) const;
    [[nodiscard]] StandIn stand_in_for(Cluster cluster, std::uint32_t chosen) const;

    const IndexedMesh& mesh_;
    Box bounds_;
    std::vector<std::uint32_t> indices_;
    std::vector<Leaf> leaves_;
    std::size_t vertex_count_ = 0;
    /// The leaves of each material that has any.
    std::vector<std::vector<std::uint32_t>> kinds_;
    std::vector<std::uint32_t> others_;
};

} // namespace kiln::pipeline
