#pragma once

// Distances between surfaces by brute force, in code that shares nothing with kiln's.

#include <algorithm>
#include <limits>

#include "support/exported.hpp"

namespace kiln::test {

[[nodiscard]] inline double distance_to_segment(const glm::dvec3& point, const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dvec3 along = to - from;
    const double share = std::clamp(glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-300), 0.0, 1.0);
    return glm::distance(point, from + share * along);
}

[[nodiscard]] inline double distance_to_triangle(const glm::dvec3& point, const glm::dvec3& a, const glm::dvec3& b,
                                                 const glm::dvec3& c) {
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const auto is_inside = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return glm::dot(glm::cross(to - from, point - from), normal) > 0;
    };
    if (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)) {
        return std::abs(glm::dot(point - a, glm::normalize(normal)));
    }
    return std::min(
        {distance_to_segment(point, a, b), distance_to_segment(point, b, c), distance_to_segment(point, c, a)});
}

/// Returns the largest distance to `to` of a grid of points on each triangle of `from`, with `steps` along each side.
[[nodiscard]] inline double sampled_distance(const Exported& from, const Exported& to, int steps) {
    double largest = 0.0;
    std::size_t nearest = 0;
    const auto measure = [&](const glm::dvec3& point) {
        double least = std::numeric_limits<double>::max();
        for (std::size_t tried = 0; tried < to.triangles() && least > largest; ++tried) {
            const Exported::Corner* corners = &to.corners[3 * nearest];
            least = std::min(
                least, distance_to_triangle(point, corners[0].position, corners[1].position, corners[2].position));
            nearest = least > largest ? (nearest + 1) % to.triangles() : nearest;
        }
        largest = std::max(largest, least);
    };
    for (std::size_t first = 0; first < from.corners.size(); first += 3) {
        const glm::dmat3 corners(from.corners[first].position, from.corners[first + 1].position,
                                 from.corners[first + 2].position);
        for (int u = 0; u <= steps; ++u) {
            for (int v = 0; u + v <= steps; ++v) {
                measure(corners * glm::dvec3(u, v, steps - u - v) / static_cast<double>(steps));
            }
        }
    }
    return largest;
}

/// Returns a value that is a little under the Hausdorff distance.
[[nodiscard]] inline double sampled_hausdorff(const Exported& fine, const Exported& coarse) {
    return std::max(sampled_distance(fine, coarse, 2),
                    sampled_distance(coarse, fine, coarse.triangles() < 100 ? 8 : 4));
}

} // namespace kiln::test
