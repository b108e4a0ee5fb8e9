#pragma once

#include "cook/lod/sampled_mesh.hpp"

namespace kiln::pipeline {

/// Measures what it would cost to move one place of a mesh onto another, and carries that out. A cost is a squared
/// length: the largest distance between the changed faces and the full mesh, both ways and in each pose, plus terms for
/// the mean distance and for the area that would look different.
class CollapseTrial {
public:
    /// A move that would pass `max_distance` costs `no_distance`.
    CollapseTrial(SampledMesh& mesh, float max_distance)
        : mesh_(mesh), max_squared_distance_(max_distance * max_distance) {}

    /// The mean area of a face, against which the mean distance is weighed.
    void set_face_area(float area) { face_area_ = area; }

    /// Says how many new vertices the mesh needs so far, and how many it may have. More cost more as that nears.
    void set_new_vertices(std::size_t needed, std::size_t allowed) {
        per_new_vertex_ = 1.0F / static_cast<float>(allowed + 1);
        used_share_ = static_cast<float>(needed) * per_new_vertex_;
    }

    /// Chooses the place that moves in the calls that follow.
    void start(std::uint32_t from);
    /// Returns the cost of moving it to `to`, or any number from `give_up` on if it is no less than that.
    [[nodiscard]] float cost(std::uint32_t to, float give_up);
    /// Carries out the move that `cost` last measured in full.
    void commit();

private:
    /// A face that samples may go to.
    struct Target {
        std::uint32_t face = 0;
        std::array<Corner, 3> corners;
        TrianglePoints points;
        glm::vec3 facing{0.0F};
    };

    /// Four of the samples that must find a new face, and the best target so far for each.
    struct Batch {
        FourPoints positions;
        FourPoints facings;
        /// The squared distance, made larger if the target faces the other way.
        Four score{};
        ClosestPoints closest{};
        FourWholes targets{};
    };

    /// Returns a penalty for faces that flip, lose their area or need new vertices.
    [[nodiscard]] float move_faces();
    void add_target(std::uint32_t face, const std::array<Corner, 3>& corners);
    [[nodiscard]] std::pair<float, std::size_t> farthest_sample() const;
    [[nodiscard]] float look_beyond_the_fan();
    [[nodiscard]] float fit_samples(float& farthest);
    [[nodiscard]] float distance_back(float at_least, float give_up) const;

    SampledMesh& mesh_;
    float max_squared_distance_;
    float face_area_ = 1.0F;
    /// Shares of the allowed new vertices: that of one, and that which is used.
    float per_new_vertex_ = 0.0F;
    float used_share_ = 0.0F;
    /// The wedges that the move makes foreign.
    std::vector<std::uint32_t> displaced_;
    std::uint32_t from_ = 0;
    std::uint32_t to_ = 0;
    std::vector<std::uint32_t> samples_;
    std::vector<Batch> batches_;
    std::vector<SampledMesh::Fit> fits_;
    /// Sums over the samples' areas, before the move.
    float old_distances_ = 0.0F;
    float old_mismatch_ = 0.0F;
    /// The faces that move come first.
    std::vector<Target> targets_;
    std::size_t moved_count_ = 0;
    std::vector<std::uint32_t> removed_;
    std::vector<std::array<std::uint32_t, 2>> followed_;
};

} // namespace kiln::pipeline
