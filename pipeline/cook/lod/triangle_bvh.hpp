#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "cook/lod/closest_point.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline {

/// A BVH over triangles, for finding the nearest one to a point. It has its own copy of them, in an order in which
/// neighbours are close together. A *slot* is a position in that order.
class TriangleBvh {
public:
    struct Query {
        glm::vec3 point{0.0F};
        /// Squared distances: only triangles nearer than `within` count, and one as near as `enough` ends the search.
        float within = no_distance;
        float enough = 0.0F;
        /// The slot at which the search starts. It is quickest if that is near the point. With `no_index`, the search
        /// starts at the root, which is quicker than starting far away.
        std::uint32_t start = 0;
        /// The search gives up after testing this many boxes and leaves, and returns the best so far.
        std::uint32_t most_steps = no_index;
    };

    struct Hit {
        /// `no_index` if there is no such triangle.
        std::uint32_t slot = no_index;
        float squared_distance = no_distance;
        std::uint32_t steps = 0;
    };

    /// There must be at least one triangle. A large BVH is built on all threads.
    TriangleBvh(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices);

    /// Moves the triangles to other positions. They keep their slots.
    void refit(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices);

    /// Makes each triangle's number its slot, for a caller that has put its own triangles in that order.
    void number_by_slot() { std::iota(numbers_.begin(), numbers_.end(), 0U); }

    [[nodiscard]] std::size_t size() const { return numbers_.size(); }
    [[nodiscard]] const Box& bounds() const { return bounds_; }
    /// Returns which of the constructor's triangles is in a slot.
    [[nodiscard]] std::uint32_t number(std::size_t slot) const { return numbers_[slot]; }
    [[nodiscard]] TrianglePoints triangle(std::size_t slot) const {
        const Leaf& leaf = leaves_[slot / leaf_size];
        return {leaf[0].at(slot % leaf_size), leaf[1].at(slot % leaf_size), leaf[2].at(slot % leaf_size)};
    }

    /// Returns the slot of a triangle that has the edge opposite a corner too, or `no_index`. It is only a hint: some
    /// neighbours are missed, and a few are wrong.
    [[nodiscard]] std::uint32_t neighbour(std::size_t slot, std::size_t corner) const {
        return neighbours_[3 * slot + corner];
    }

    [[nodiscard]] Hit nearest(const Query& query) const;

    /// The same among the triangles whose numbers `accepts` returns true for.
    template <class Accepts>
    [[nodiscard]] Hit nearest(const Query& query, const Accepts& accepts) const {
        Search<Accepts> search{*this, query, accepts, FourPoints::all(query.point), {.squared_distance = query.within}};
        if (query.start == no_index) {
            levels_.empty() ? search.look_in_leaf(0) : search.look_in(levels_.size() - 1, 0, 4);
            return search.hit;
        }
        std::size_t below = query.start / leaf_size;
        search.look_in_leaf(below);
        for (std::size_t level = 0; level < levels_.size() && !search.is_done(); ++level, below /= 4) {
            search.look_in(level, below / 4, below % 4);
        }
        return search.hit;
    }

private:
    static constexpr std::size_t leaf_size = 4;
    /// The three corners of four triangles. The last leaf repeats its last triangle.
    using Leaf = std::array<FourPoints, 3>;

    /// The boxes of four leaves, or of four nodes of the level below. Unused ones are empty.
    struct Node {
        FourPoints low = FourPoints::all(glm::vec3(no_distance));
        FourPoints high = FourPoints::all(glm::vec3(-no_distance));
    };

    template <class Accepts>
    struct Search {
        const TriangleBvh& bvh;
        const Query& query;
        const Accepts& accepts;
        FourPoints point;
        Hit hit;

        [[nodiscard]] bool is_done() const {
            return (hit.squared_distance <= query.enough && hit.slot != no_index) || hit.steps >= query.most_steps;
        }

        /// Searches the children of a node but one, the nearest first.
        void look_in(std::size_t level, std::size_t index, std::size_t skipped) {
            ++hit.steps;
            const Node& node = bvh.levels_[level][index];
            const auto gap = [](Four low, Four high, Four at) { return most_of(most_of(low - at, at - high), Four{}); };
            const FourPoints gaps = {gap(node.low.x, node.high.x, point.x), gap(node.low.y, node.high.y, point.y),
                                     gap(node.low.z, node.high.z, point.z)};
            const FourWholes lanes = {0, 1, 2, 3};
            const Four none = no_distance - Four{};
            Four distances = select(lanes == static_cast<std::int32_t>(skipped), none, dot(gaps, gaps));
            while (true) {
                const float least = smallest_of(distances);
                if (!(least < hit.squared_distance) || is_done()) {
                    return;
                }
                const std::size_t child = lane_of(distances, least);
                distances = select(lanes == static_cast<std::int32_t>(child), none, distances);
                level == 0 ? look_in_leaf(4 * index + child) : look_in(level - 1, 4 * index + child, 4);
            }
        }

        void look_in_leaf(std::size_t index) {
            ++hit.steps;
            const Leaf& leaf = bvh.leaves_[index];
            const Four distances = FourTriangles(leaf[0], leaf[1], leaf[2]).closest(point).squared_distance;
            for (std::size_t lane = 0, slot = index * leaf_size; lane < leaf_size && slot < bvh.size();
                 ++lane, ++slot) {
                if (distances[lane] < hit.squared_distance && accepts(bvh.numbers_[slot])) {
                    hit.slot = static_cast<std::uint32_t>(slot);
                    hit.squared_distance = distances[lane];
                }
            }
        }
    };

    void link_neighbours(std::size_t first, std::size_t end);

    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> neighbours_;
    std::vector<Leaf> leaves_;
    /// From the nodes above the leaves up to the root. The children of node N are 4N to 4N + 3 of the level below.
    std::vector<std::vector<Node>> levels_;
    Box bounds_;
};

} // namespace kiln::pipeline
