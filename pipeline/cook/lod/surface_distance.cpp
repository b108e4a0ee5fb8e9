// Branch and bound on the triangles of one surface, after Guthe, Borodin and Klein, "Fast and Accurate Hausdorff
// Distance Calculation between Meshes", 2005. The distance to a triangle is a convex function. So if all corners of a
// convex piece are within a bound of one triangle of the other surface, the whole piece is. Any other piece is split.

#include "cook/lod/surface_distance.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {
namespace {

/// The bound is kept this far above the largest distance that was found, or splitting would not end.
constexpr float bound_margin = 1.05F;

/// A convex part of a triangle.
struct ConvexPiece {
    static constexpr std::size_t most_corners = 4;

    /// A triangle repeats its last corner.
    FourPoints corners;
    std::size_t count = 3;
};

/// Raises a bound until every triangle that it is given lies within that of a surface.
class Coverer {
public:
    Coverer(const TriangleBvh& surface, float bound) : surface_(surface), bound_(bound) {}

    [[nodiscard]] float bound() const { return bound_; }

    /// Returns the slot of a triangle that is within the bound, and nearly the nearest.
    std::uint32_t take_point(const glm::vec3& point, float share_of_bound = 1.0F) {
        const float enough = share_of_bound * bound_;
        const TriangleBvh::Hit hit =
            surface_.nearest({.point = point, .enough = enough * enough, .start = last_, .most_steps = most_steps});
        credit_ -= hit.steps;
        last_ = hit.slot == no_index ? last_ : hit.slot;
        if (hit.slot != no_index && hit.squared_distance > enough * enough) {
            bound_ = std::max(bound_, bound_margin * std::sqrt(hit.squared_distance));
        }
        return last_;
    }

    /// `steps` is what it may cost on average.
    void take_triangle(const TrianglePoints& triangle, std::int64_t steps) {
        credit_ += steps;
        const ConvexPiece piece{FourPoints::of(triangle[0], triangle[1], triangle[2], triangle[2])};
        cover(piece, {last_}, 0);
    }

private:
    static constexpr std::uint32_t most_steps = 2048;
    static constexpr std::int64_t starting_credit = 1 << 17;
    /// Cuts along edges can go round in a circle where triangles are folded, so deeper pieces are only halved.
    static constexpr int deepest_edge_cut = 40;
    static constexpr int deepest = 72;
    static constexpr int most_walks = 4;

    /// A triangle that a piece may lie over.
    struct Guess {
        std::uint32_t slot = no_index;
        /// Whether a search found it, and not a walk over the surface.
        bool is_sure = false;
    };

    /// The edge of a triangle that a piece reaches farthest beyond.
    struct Overhang {
        std::size_t edge = 0;
        /// How far each corner is past a line a little outside that edge, and the most of these.
        Four sides{};
        float reach = 0.0F;
    };

    [[nodiscard]] Overhang overhang(const ConvexPiece& piece, std::uint32_t slot) {
        if (std::exchange(prepared_slot_, slot) != slot) {
            prepared_ = FourTriangles(surface_.triangle(slot));
        }
        const std::array<Four, 3> edges = prepared_.beyond_edges(piece.corners);
        const Four reaches = {largest_of(edges[0]), largest_of(edges[1]), largest_of(edges[2]), largest_of(edges[2])};
        const std::size_t edge = std::min<std::size_t>(lane_of(reaches, largest_of(reaches)), 2);
        return {edge, edges[edge] - 0.25F * bound_, reaches[edge] - 0.25F * bound_};
    }

    void cover(const ConvexPiece& piece, Guess guess, int depth) {
        if (--credit_ < 0) {
            bound_ *= 1.25F;
            credit_ = starting_credit / 8;
        }
        for (int walks = 0; !guess.is_sure || walks == 0; ++walks) {
            if (guess.slot == no_index) {
                const Four weights = piece.count == 3 ? Four{1.0F / 3, 1.0F / 3, 1.0F / 3, 0.0F} : Four{} + 0.25F;
                const FourPoints parts = piece.corners * weights;
                guess = {take_point({sum_of(parts.x), sum_of(parts.y), sum_of(parts.z)}, 0.5F), true};
            }
            const Overhang over = overhang(piece, guess.slot);
            // Positions that are too large for floats give no number.
            if (!(over.reach > bound_) && !(largest_of(distances(piece)) > bound_ * bound_)) {
                last_ = guess.slot;
                return;
            }
            // A piece that spans many triangles is halved, so that the depth stays small.
            const bool is_near = over.reach >= 0.1F * bound_ && depth < deepest_edge_cut &&
                                 over.reach * over.reach <= 4.0F * prepared_.longest_squared()[0];
            const Guess next{is_near && walks < most_walks ? surface_.neighbour(guess.slot, over.edge) : no_index};
            if (is_near && largest_of(-over.sides) >= 0.25F * bound_) {
                split(piece, over.sides, {guess, next}, depth);
                return;
            }
            guess = guess.is_sure ? guess : next;
        }
        const Four to_corners = distances(piece);
        const float farthest = largest_of(to_corners);
        if (depth >= deepest) {
            bound_ = std::max(bound_, std::sqrt(farthest));
            return;
        }
        take_point(piece.corners.at(lane_of(to_corners, farthest)));
        if (farthest > bound_ * bound_) {
            halve(piece, depth);
        }
    }

    /// Returns the squared distances of the corners from the triangle that `overhang` was last given.
    [[nodiscard]] Four distances(const ConvexPiece& piece) const {
        return prepared_.closest(piece.corners).squared_distance;
    }

    void halve(const ConvexPiece& piece, int depth) {
        const FourPoints& corners = piece.corners;
        glm::vec3 across(0.0F);
        glm::vec3 middle(0.0F);
        for (std::size_t from = 0; from < piece.count; ++from) {
            for (std::size_t to = from + 1; to < piece.count; ++to) {
                if (const glm::vec3 line = corners.at(to) - corners.at(from); squared(line) > squared(across)) {
                    across = line;
                    middle = corners.at(from) + 0.5F * line;
                }
            }
        }
        split(piece, dot(corners - FourPoints::all(middle), FourPoints::all(across)), {}, depth);
    }

    /// Covers the parts on both sides of a plane. `sides` has each corner's distance from it, and the first guess is
    /// for the part on the negative side.
    void split(const ConvexPiece& piece, Four sides, const std::array<Guess, 2>& guesses, int depth) {
        std::array<std::array<glm::vec3, 2 * ConvexPiece::most_corners>, 2> parts;
        std::array<std::size_t, 2> counts{};
        for (std::size_t corner = 0; corner < piece.count; ++corner) {
            const std::size_t next = corner + 1 == piece.count ? 0 : corner + 1;
            const std::size_t side = sides[corner] > 0.0F ? 1 : 0;
            const glm::vec3 point = piece.corners.at(corner);
            parts[side][counts[side]++] = point;
            if ((sides[next] > 0.0F) != (side == 1)) {
                const glm::vec3 crossing =
                    point + (piece.corners.at(next) - point) * (sides[corner] / (sides[corner] - sides[next]));
                parts[0][counts[0]++] = crossing;
                parts[1][counts[1]++] = crossing;
            }
        }
        for (std::size_t side = 0; side < 2; ++side) {
            // A part with more than four corners is a fan of pieces.
            for (std::size_t second = 1; second + 1 < counts[side]; second += 2) {
                const auto& part = parts[side];
                const std::size_t last = std::min(second + 2, counts[side] - 1);
                cover({FourPoints::of(part[0], part[second], part[second + 1], part[last]), last - second + 2},
                      guesses[side], depth + 1);
            }
        }
    }

    const TriangleBvh& surface_;
    float bound_;
    std::uint32_t last_ = 0;
    /// The triangle that was last measured against.
    std::uint32_t prepared_slot_ = 0;
    FourTriangles prepared_{surface_.triangle(0)};
    /// The steps that it may still take before it loosens the bound.
    std::int64_t credit_ = starting_credit;
};

/// A sample of points gives most of the bound, after which few pieces need splitting.
float sampled_bound(const TriangleBvh& from, const TriangleBvh& to, float bound) {
    Coverer coverer(to, bound);
    const std::size_t step = 5 + from.size() / 4096 * 2;
    for (std::size_t slot = 0; slot < from.size(); slot += step) {
        const TrianglePoints triangle = from.triangle(slot);
        coverer.take_point(slot % 2 == 0 ? triangle[slot % 3] : 0.5F * (triangle[slot % 3] + triangle[(slot + 1) % 3]));
    }
    return coverer.bound();
}

float directed_bound(const TriangleBvh& from, const TriangleBvh& to, float bound) {
    // Runs share only what was known before them, so that timing changes nothing.
    constexpr std::size_t runs = 16;
    constexpr std::size_t shortest_run = 2048;
    constexpr std::int64_t steps_per_triangle = 400;
    const std::size_t run_length = std::max(shortest_run, from.size() / runs + 1);
    const auto steps = steps_per_triangle * static_cast<std::int64_t>(1 + to.size() / from.size());
    std::array<float, runs> bounds{};
    parallel_runs(from.size(), run_length, [&](std::size_t first, std::size_t end) {
        Coverer coverer(to, bound);
        for (std::size_t slot = first; slot < end; ++slot) {
            coverer.take_triangle(from.triangle(slot), steps);
        }
        bounds[first / run_length] = coverer.bound();
    });
    return std::ranges::max(bounds);
}

} // namespace

float hausdorff_bound(const TriangleBvh& one, const TriangleBvh& other, float at_least) {
    // Below this, rounding would decide.
    const Box& box = one.bounds();
    const float least =
        std::max(1e-5F * longest_side(box), 1e-6F * std::max(glm::length(box.min), glm::length(box.max)));
    const float sampled = sampled_bound(other, one, sampled_bound(one, other, std::max(at_least, least)));
    return directed_bound(other, one, directed_bound(one, other, sampled));
}

} // namespace kiln::pipeline
