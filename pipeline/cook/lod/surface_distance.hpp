#pragma once

#include <array>
#include <span>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

using TrianglePoints = std::array<glm::vec3, 3>;

/// A BVH over triangles, for measuring how far points are from a surface. It uses all threads.
class TriangleBvh {
public:
    /// There must be at least one triangle.
    explicit TriangleBvh(std::vector<TrianglePoints> triangles);

    /// The largest distance from any of `points` to the surface, or `at_least` if that is more. It is quickest where
    /// each point is near the one before.
    [[nodiscard]] float farthest(std::span<const glm::vec3> points, float at_least = 0.0F) const;

private:
    class Search;

    void build(std::size_t node, std::span<TrianglePoints> triangles, std::size_t room);

    std::vector<TrianglePoints> triangles_;
    /// A power of two. The nodes from this one on are the leaves, each with the next few triangles, or none.
    std::size_t first_leaf_;
    /// Nodes 2N and 2N + 1 are the halves of node N.
    std::vector<Box> boxes_;
};

} // namespace kiln::pipeline
