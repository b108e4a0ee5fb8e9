#pragma once

#include "cook/lod/edge_collapser.hpp"
#include "cook/lod/lod_draft.hpp"
#include "cook/lod/refit.hpp"

namespace kiln::pipeline {

/// Takes LODs from one run of an EdgeCollapser.
class MeasuredLods : public LodSource {
public:
    /// `full` is the surface to stay close to, and `start` the triangles to simplify. They may be the same.
    MeasuredLods(IndexedMesh& mesh, std::span<const MeshPose> poses, const Indices& full, const Indices& start,
                 float max_error)
        : mesh_(mesh),
          bounds_(bounds_of(mesh.positions)),
          most_refitted_(mesh.indices.size() / 3 / 6),
          collapser_(mesh, poses, full, start, max_error) {}

    /// Does the slow part of `draft` ahead, without changing the mesh.
    void prepare(std::size_t aim, std::size_t new_vertices);

    [[nodiscard]] LodDraft draft(std::size_t aim, int attempt, std::size_t new_vertices) override;
    [[nodiscard]] Indices refitted(std::size_t aim, int attempt) override;
    void accept(std::size_t aim, int attempt) override;

private:
    struct Stage {
        std::vector<Corner> corners;
        float mismatch = 0.0F;
        std::map<std::size_t, glm::vec3> normals;
        std::map<std::uint32_t, Refit> refits;
    };

    [[nodiscard]] std::size_t stage_for(std::size_t aim, int attempt) const;

    /// Adds a copy of a vertex that has another normal.
    std::uint32_t add_vertex(std::uint32_t original, const glm::vec3& normal);
    /// Mends the normals of the largest faces that need it, with at most so many new vertices.
    void apply_normals(const Stage& stage, Indices& indices, std::size_t new_vertices);

    IndexedMesh& mesh_;
    Box bounds_;
    /// Stages of more triangles would need too many vertices of their own.
    std::size_t most_refitted_;
    EdgeCollapser collapser_;
    /// The collapser cannot go back, so its earlier states are kept, finest first.
    std::vector<Stage> stages_;
    bool is_stuck_ = false;
    /// The copies with mended normals, by their original and that normal.
    std::map<std::pair<std::uint32_t, std::array<float, 3>>, std::uint32_t> mended_;
};

} // namespace kiln::pipeline
