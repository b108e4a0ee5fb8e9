#include "kiln/blend_space.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

using Triangle = std::array<std::uint32_t, 3>;

/// Returns the barycentric coordinates of a point. They are not numbers if the triangle has next to no area.
glm::dvec3 barycentric(std::span<const glm::vec2> points, const Triangle& triangle, const glm::dvec2& point) {
    const auto area = [&](std::size_t from, std::size_t to) {
        const glm::dvec2 a = glm::dvec2(points[triangle[from]]) - point;
        const glm::dvec2 b = glm::dvec2(points[triangle[to]]) - point;
        return a.x * b.y - a.y * b.x;
    };
    const glm::dvec3 areas(area(1, 2), area(2, 0), area(0, 1));
    const double sum = areas.x + areas.y + areas.z;
    return areas / (std::abs(sum) > 1e-6 ? sum : std::numeric_limits<double>::quiet_NaN());
}

/// A triangle is Delaunay if, lifted onto a paraboloid, it has no point below it. Uneven small lifts settle ties, as
/// among the corners of a square.
bool is_delaunay(std::span<const glm::vec2> points, const Triangle& triangle) {
    const auto height = [points](std::uint32_t index) {
        return glm::dot(glm::dvec2(points[index]), glm::dvec2(points[index])) + 1e-7 * std::sqrt(index + 2.0);
    };
    const glm::dvec3 heights(height(triangle[0]), height(triangle[1]), height(triangle[2]));
    for (std::uint32_t other = 0; other < points.size(); ++other) {
        if (!(height(other) >= glm::dot(barycentric(points, triangle, points[other]), heights) - 1e-13)) {
            return false;
        }
    }
    return true;
}

tl::unexpected<Error> bad_points(const char* cause) {
    return tl::unexpected(Error{ErrorCode::OutOfRange, "blend space", cause});
}

} // namespace

Result<BlendSpace> BlendSpace::create(std::span<const float> points) {
    std::vector<glm::vec2> in_plane(points.size());
    std::ranges::transform(points, in_plane.begin(), [](float x) { return glm::vec2(x, 0.0F); });
    return create(in_plane);
}

Result<BlendSpace> BlendSpace::create(std::span<const glm::vec2> points) {
    if (points.empty() || points.size() > most_points) {
        return bad_points("it must have from 1 to 64 points");
    }
    BlendSpace space;
    glm::vec2 high = space.origin_ = points.front();
    for (const glm::vec2& point : points) {
        if (!std::isfinite(point.x + point.y) || std::ranges::count(points, point) > 1) {
            return bad_points("a point is not a number, or is there twice");
        }
        space.origin_ = glm::min(space.origin_, point);
        high = glm::max(high, point);
    }
    const glm::vec2 size = high - space.origin_;
    space.scale_ = {size.x > 0.0F ? 1 / size.x : 0.0F, size.y > 0.0F ? 1 / size.y : 0.0F};
    for (const glm::vec2& point : points) {
        space.points_.push_back((point - space.origin_) * space.scale_);
    }
    const auto count = static_cast<std::uint32_t>(points.size());
    for (std::uint32_t index = 0; index < count * count * count; ++index) {
        const Triangle triangle = {index / count / count, index / count % count, index % count};
        if (triangle[0] < triangle[1] && triangle[1] < triangle[2] && is_delaunay(space.points_, triangle)) {
            space.triangles_.push_back(triangle);
        }
    }
    const auto along = [&](std::uint32_t index) { return space.points_[index][size.x > 0.0F ? 0 : 1]; };
    for (std::uint32_t from = 0, is_line = space.triangles_.empty() ? 1 : 0; from < count * is_line; ++from) {
        std::uint32_t next = from;
        for (std::uint32_t other = 0; other < count; ++other) {
            next = along(other) > along(from) && (next == from || along(other) < along(next)) ? other : next;
        }
        space.triangles_.push_back({from, next, next});
    }
    return space;
}

BlendSpace::Blend BlendSpace::at(const glm::vec2& position) const {
    const glm::vec2 point = (position - origin_) * scale_;
    Blend best;
    double least = std::numeric_limits<double>::max();
    for (const Triangle& triangle : triangles_) {
        if (const glm::dvec3 weights = barycentric(points_, triangle, point);
            weights.x >= 0.0 && weights.y >= 0.0 && weights.z >= 0.0) {
            return {triangle, weights};
        }
        for (std::size_t side = 0; side < 3; ++side) {
            const glm::dvec2 from = points_[triangle[side]];
            const glm::dvec2 edge = glm::dvec2(points_[triangle[(side + 1) % 3]]) - from;
            const double share =
                std::clamp(glm::dot(glm::dvec2(point) - from, edge) / (glm::dot(edge, edge) + 1e-30), 0.0, 1.0);
            if (const double distance = glm::distance(from + edge * share, glm::dvec2(point)); distance < least) {
                least = distance;
                best = {{triangle[side], triangle[(side + 1) % 3], 0}, {1 - share, share, 0.0}};
            }
        }
    }
    return best;
}

} // namespace kiln
