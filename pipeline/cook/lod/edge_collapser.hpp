#pragma once

#include <queue>

#include "cook/lod/collapse_trial.hpp"

namespace kiln::pipeline {

/// Simplifies a mesh by moving one place at a time onto a neighbour, in the order of the measured cost. Each call goes
/// on from where the last one ended.
class EdgeCollapser {
public:
    /// `full` is the surface to stay close to, and `start` the triangles to simplify. They may be the same. No move
    /// takes the two farther apart than `max_error`, as far as the samples tell.
    EdgeCollapser(const IndexedMesh& mesh, std::span<const MeshPose> poses, std::span<const std::uint32_t> full,
                  std::span<const std::uint32_t> start, float max_error);
    EdgeCollapser(const EdgeCollapser&) = delete;

    /// Stops at `triangles`, or when no move is left within the largest error. It tries to need no more than
    /// `new_vertices` that `Wedges::to_indices` has not yet made.
    void reduce(std::size_t triangles, std::size_t new_vertices);

    /// Returns whether halving the triangles might reach the largest error.
    [[nodiscard]] bool is_near_max_error() const { return 16.0F * dearest_ > max_error_ * max_error_; }

    [[nodiscard]] std::size_t triangle_count() const { return mesh_.face_count; }
    [[nodiscard]] const SampledMesh& mesh() const { return mesh_; }
    [[nodiscard]] Wedges& wedges() { return mesh_.wedges; }

private:
    struct Move {
        float cost = 0.0F;
        std::uint32_t to = no_index;
        /// Whether the place's fan has changed since the cost was measured.
        bool is_stale = true;
        /// A close place in another part of the mesh, or `no_index`.
        std::uint32_t partner = no_index;
    };
    using Entry = std::pair<float, std::uint32_t>;

    void begin_round(std::size_t new_vertices);
    void find_partner(std::uint32_t place);
    void list_candidates(std::uint32_t place);
    /// Returns whether the trial now holds the best move, measured in full.
    bool evaluate(std::uint32_t place);
    void carry_out(std::uint32_t place);

    SampledMesh mesh_;
    CollapseTrial trial_;
    /// For each place.
    std::vector<Move> moves_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
    /// With an estimate of each one's cost.
    std::vector<Entry> candidates_;
    std::size_t moves_left_in_round_ = 0;
    std::size_t first_sample_count_ = 0;
    float max_error_;
    /// The largest cost of a move so far.
    float dearest_ = 0.0F;
};

} // namespace kiln::pipeline
