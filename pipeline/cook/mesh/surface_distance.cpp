#include "cook/mesh/surface_distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kiln::pipeline {
namespace {

constexpr std::size_t leaf_size = 4;

float squared(const glm::vec3& vector) {
    return glm::dot(vector, vector);
}

float squared_distance(const glm::vec3& point, const Box& box) {
    return squared(point - glm::clamp(point, box.min, box.max));
}

float squared_distance(const glm::vec3& point, const TrianglePoints& triangle) {
    const glm::vec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    float to_edges = std::numeric_limits<float>::max();
    bool above = std::isnormal(squared(normal));
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const glm::vec3 edge = triangle[(corner + 1) % 3] - triangle[corner];
        const glm::vec3 offset = point - triangle[corner];
        const float along =
            std::clamp(glm::dot(offset, edge) / std::max(squared(edge), std::numeric_limits<float>::min()), 0.0F, 1.0F);
        to_edges = std::min(to_edges, squared(offset - edge * along));
        above = above && glm::dot(glm::cross(edge, offset), normal) >= 0.0F;
    }
    const float height = glm::dot(point - triangle[0], normal);
    return above ? std::min(to_edges, height / squared(normal) * height) : to_edges;
}

} // namespace

Surface::Surface(std::vector<TrianglePoints> triangles)
    : triangles_(std::move(triangles)), boxes_(2 * std::bit_ceil((triangles_.size() + leaf_size - 1) / leaf_size)) {
    build(1, triangles_);
}

void Surface::build(std::size_t node, std::span<TrianglePoints> triangles) {
    Box& box = boxes_[node];
    if (triangles.size() <= leaf_size) {
        for (const TrianglePoints& triangle : triangles) {
            std::for_each(triangle.begin(), triangle.end(), [&box](const glm::vec3& point) { box.add(point); });
        }
        return;
    }
    // A few triangles are enough to tell along which axis they spread.
    constexpr std::size_t samples = 32;
    Box spread;
    for (std::size_t index = 0; index < triangles.size(); index += triangles.size() / samples + 1) {
        spread.add(triangles[index][0] + triangles[index][1] + triangles[index][2]);
    }
    const glm::vec3 size = spread.size();
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    std::nth_element(triangles.begin(), triangles.begin() + std::ssize(triangles) / 2, triangles.end(),
                     [axis](const TrianglePoints& a, const TrianglePoints& b) {
                         return a[0][axis] + a[1][axis] + a[2][axis] < b[0][axis] + b[1][axis] + b[2][axis];
                     });
    build(2 * node, triangles.first(triangles.size() / 2));
    build(2 * node + 1, triangles.subspan(triangles.size() / 2));
    box = {glm::min(boxes_[2 * node].min, boxes_[2 * node + 1].min),
           glm::max(boxes_[2 * node].max, boxes_[2 * node + 1].max)};
}

/// Lowers `best`, a squared distance, and stops once it is down to `enough`.
void Surface::search(std::size_t node, std::span<const TrianglePoints> triangles, const glm::vec3& point, float enough,
                     float& best) const {
    if (triangles.size() <= leaf_size) {
        for (const TrianglePoints& triangle : triangles) {
            best = std::min(best, squared_distance(point, triangle));
        }
        return;
    }
    const std::array halves = {triangles.first(triangles.size() / 2), triangles.subspan(triangles.size() / 2)};
    const std::array distances = {squared_distance(point, boxes_[2 * node]),
                                  squared_distance(point, boxes_[2 * node + 1])};
    const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
    for (const std::size_t half : {nearer, 1 - nearer}) {
        if (best > enough && distances[half] < best) {
            search(2 * node + half, halves[half], point, enough, best);
        }
    }
}

float Surface::farthest(std::span<const glm::vec3> points, float at_least) const {
    float worst = at_least * at_least;
    for (const glm::vec3& point : points) {
        float best = std::numeric_limits<float>::max();
        search(1, triangles_, point, worst, best);
        worst = std::max(worst, best);
    }
    return std::max(std::sqrt(worst), at_least);
}

} // namespace kiln::pipeline
