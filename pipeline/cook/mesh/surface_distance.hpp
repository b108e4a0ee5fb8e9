#pragma once

#include <array>
#include <span>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

using TrianglePoints = std::array<glm::vec3, 3>;

/// Triangles in a tree of boxes, to measure how far points are from them.
class Surface {
public:
    /// There must be a triangle at least.
    explicit Surface(std::vector<TrianglePoints> triangles);

    /// The largest distance from any of `points` to the surface, or `at_least` if that is more.
    [[nodiscard]] float farthest(std::span<const glm::vec3> points, float at_least = 0.0F) const;

private:
    void build(std::size_t node, std::span<TrianglePoints> triangles);
    void search(std::size_t node, std::span<const TrianglePoints> triangles, const glm::vec3& point, float enough,
                float& best) const;

    std::vector<TrianglePoints> triangles_;
    /// Node N covers a run of triangles, and nodes 2N and 2N + 1 its halves.
    std::vector<Box> boxes_;
};

} // namespace kiln::pipeline
