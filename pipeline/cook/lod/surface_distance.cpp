// The one-sided Hausdorff distance from a set of points to a surface, as in Cignoni, Rocchini and Scopigno, "Metro:
// Measuring Error on Simplified Surfaces", 1998.

#include "cook/lod/surface_distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/parallel.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t leaf_size = 4;
constexpr float no_distance = std::numeric_limits<float>::max();

float squared(const glm::vec3& vector) {
    return glm::dot(vector, vector);
}

float squared_distance(const glm::vec3& point, const Box& box) {
    return squared(glm::max(glm::max(box.min - point, point - box.max), 0.0F));
}

/// Anything from `bound` up, if it is no less than that.
float squared_distance(const glm::vec3& point, const TrianglePoints& triangle, float bound) {
    const std::array edges = {triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]};
    const glm::vec3 normal = glm::cross(edges[0], edges[1]);
    const bool has_plane = std::isnormal(squared(normal));
    const float height = glm::dot(point - triangle[0], normal);
    const float to_plane = has_plane ? height / squared(normal) * height : 0.0F;
    if (to_plane >= bound) {
        return to_plane;
    }
    float to_edges = no_distance;
    bool is_above = has_plane;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const glm::vec3& edge = edges[corner];
        const glm::vec3 offset = point - triangle[corner];
        if (!has_plane || glm::dot(glm::cross(edge, offset), normal) <= 0.0F) {
            const float along = glm::dot(offset, edge) / std::max(squared(edge), std::numeric_limits<float>::min());
            to_edges = std::min(to_edges, squared(offset - edge * std::clamp(along, 0.0F, 1.0F)));
            is_above = false;
        }
    }
    return is_above ? to_plane : to_edges;
}

} // namespace

/// Takes points in turn. Most are soon shown to be no farther than the worst so far, by a triangle near the one that
/// showed it of the point before. Distances are squared.
class TriangleBvh::Search {
public:
    Search(const TriangleBvh& surface, float worst) : surface_(surface), worst_(worst) {}

    [[nodiscard]] float worst() const { return worst_; }

    void take(const glm::vec3& point) {
        point_ = point;
        best_ = worst_ + worst_ / 1024 + std::numeric_limits<float>::min();
        if (squared_distance(point, surface_.triangles_[last_], best_) <= worst_) {
            return;
        }
        std::size_t node = surface_.first_leaf_ + last_ / leaf_size;
        for (look_in(node); node > 1 && best_ > worst_; node /= 2) {
            if (squared_distance(point, surface_.boxes_[node ^ 1U]) < best_) {
                look_in(node ^ 1U);
            }
        }
        if (best_ > worst_) {
            best_ = no_distance;
            look_in(1);
            worst_ = std::max(worst_, best_);
        }
    }

private:
    void look_in(std::size_t node) {
        if (node >= surface_.first_leaf_) {
            const std::size_t first = (node - surface_.first_leaf_) * leaf_size;
            const std::size_t end = std::min(first + leaf_size, surface_.triangles_.size());
            for (std::size_t triangle = first; triangle < end && best_ > worst_; ++triangle) {
                if (const float distance = squared_distance(point_, surface_.triangles_[triangle], best_);
                    distance < best_) {
                    best_ = distance;
                    last_ = triangle;
                }
            }
            return;
        }
        const std::array distances = {squared_distance(point_, surface_.boxes_[2 * node]),
                                      squared_distance(point_, surface_.boxes_[2 * node + 1])};
        const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
        for (const std::size_t half : {nearer, 1 - nearer}) {
            if (best_ > worst_ && distances[half] < best_) {
                look_in(2 * node + half);
            }
        }
    }

    const TriangleBvh& surface_;
    float worst_;
    glm::vec3 point_{0.0F};
    float best_ = no_distance;
    std::size_t last_ = 0;
};

TriangleBvh::TriangleBvh(std::vector<TrianglePoints> triangles)
    : triangles_(std::move(triangles)),
      first_leaf_(std::bit_ceil((triangles_.size() + leaf_size - 1) / leaf_size)),
      boxes_(2 * first_leaf_) {
    build(1, triangles_, first_leaf_ * leaf_size);
}

/// The node has room for so many triangles, and fills its first half first.
void TriangleBvh::build(std::size_t node, std::span<TrianglePoints> triangles, std::size_t room) {
    Box& box = boxes_[node];
    if (room == leaf_size || triangles.empty()) {
        for (const TrianglePoints& triangle : triangles) {
            std::for_each(triangle.begin(), triangle.end(), [&box](const glm::vec3& point) { box.add(point); });
        }
        return;
    }
    // A few triangles are enough to tell along which axis they spread.
    constexpr std::size_t samples = 32;
    constexpr std::size_t worth_a_thread = 8192;
    Box spread;
    for (std::size_t index = 0; index < triangles.size(); index += triangles.size() / samples + 1) {
        spread.add(triangles[index][0] + triangles[index][1] + triangles[index][2]);
    }
    const std::size_t middle = std::min(room / 2, triangles.size());
    std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(middle), triangles.end(),
                     [axis = longest_axis(spread)](const TrianglePoints& a, const TrianglePoints& b) {
                         return a[0][axis] + a[1][axis] + a[2][axis] < b[0][axis] + b[1][axis] + b[2][axis];
                     });
    const auto build_half = [&](std::size_t half) {
        build(2 * node + half, half == 0 ? triangles.first(middle) : triangles.subspan(middle), room / 2);
    };
    if (triangles.size() > worth_a_thread) {
        parallel_for(2, build_half);
    } else {
        build_half(0);
        build_half(1);
    }
    box = boxes_[2 * node];
    box.add(boxes_[2 * node + 1]);
}

float TriangleBvh::farthest(std::span<const glm::vec3> points, float at_least) const {
    constexpr std::size_t run_length = 16384;
    constexpr std::size_t sample_step = 127;
    // Runs share only what a sample has found, so that timing changes nothing.
    Search sample(*this, at_least * at_least);
    for (std::size_t index = 0; index < points.size(); index += sample_step) {
        sample.take(points[index]);
    }
    std::vector<float> worst(points.size() / run_length + 1);
    parallel_runs(points.size(), run_length, [&](std::size_t first, std::size_t end) {
        Search search(*this, sample.worst());
        std::for_each(points.data() + first, points.data() + end,
                      [&search](const glm::vec3& point) { search.take(point); });
        worst[first / run_length] = search.worst();
    });
    return std::max(std::sqrt(*std::max_element(worst.begin(), worst.end())), at_least);
}

} // namespace kiln::pipeline
