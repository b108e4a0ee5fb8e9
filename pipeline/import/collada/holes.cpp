// Eberly, "Triangulation by Ear Clipping", 2002, section 5.

#include "import/collada/holes.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace kiln::pipeline::collada {
namespace {

using Loop = std::vector<std::size_t>;

/// Above zero where a, b, c turn left.
double turn_of(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

glm::dvec3 loop_normal(std::span<const glm::dvec3> points, const Loop& loop) {
    glm::dvec3 normal(0.0);
    for (std::size_t place = 2; place < loop.size(); ++place) {
        normal += glm::cross(points[loop[place - 1]] - points[loop[0]], points[loop[place]] - points[loop[0]]);
    }
    return normal;
}

/// Returns the place in the counter-clockwise outline of a corner that can be seen from `start`, on its right.
std::size_t visible_corner(std::span<const glm::dvec2> flat, const Loop& outline, const glm::dvec2& start) {
    const auto at = [&](std::size_t place) { return flat[outline[place % outline.size()]]; };
    std::size_t best = 0;
    glm::dvec2 hit(std::numeric_limits<double>::infinity(), start.y);
    for (std::size_t place = 0; place < outline.size(); ++place) {
        const glm::dvec2 from = at(place);
        const glm::dvec2 to = at(place + 1);
        if (from.y <= start.y && to.y >= start.y && from.y < to.y) {
            if (const double x = from.x + (start.y - from.y) / (to.y - from.y) * (to.x - from.x);
                x >= start.x && x < hit.x) {
                hit.x = x;
                best = to.y == start.y || (from.y != start.y && to.x > from.x) ? (place + 1) % outline.size() : place;
            }
        }
    }
    // Corners between the ray and that end of the edge hide it. The one nearest to the ray's direction is visible.
    const glm::dvec2 end = at(best);
    const double side = end.y >= start.y ? 1.0 : -1.0;
    std::pair<double, double> least(std::numeric_limits<double>::infinity(), 0.0);
    for (std::size_t place = 0; place < outline.size(); ++place) {
        const glm::dvec2 corner = at(place);
        const glm::dvec2 before = at(place + outline.size() - 1);
        const bool is_between = corner.x > start.x && corner.x <= end.x && side * (corner.y - start.y) >= 0 &&
                                side * turn_of(hit, end, corner) >= 0 && side * turn_of(end, start, corner) >= 0;
        // An earlier bridge has its ends twice, each facing one way.
        const int open_sides = int{turn_of(before, corner, start) > 0} + int{turn_of(corner, at(place + 1), start) > 0};
        const std::pair rank(std::abs(corner.y - start.y) / (corner.x - start.x), corner.x);
        if (is_between && open_sides >= (turn_of(before, corner, at(place + 1)) > 0 ? 2 : 1) && rank < least) {
            least = rank;
            best = place;
        }
    }
    return best;
}

} // namespace

std::vector<std::size_t> bridge_holes(std::span<const glm::dvec3> points, std::vector<Loop> loops) {
    Limit{"holes times corners of a face", 1'000'000'000}.check(loops.size() * points.size(), "holes times corners");
    Loop outline = std::move(loops.front());
    loops.erase(loops.begin());
    std::erase_if(loops, [](const Loop& hole) { return hole.size() < 3; });
    const glm::dvec3 normal = loop_normal(points, outline);
    if (outline.size() < 3 ||
        !std::ranges::all_of(points, [](const glm::dvec3& point) { return std::isfinite(glm::length(point)); })) {
        return outline;
    }
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    std::vector<glm::dvec2> flat;
    for (const glm::dvec3& point : points) {
        flat.emplace_back(point[(axis + 1) % 3], normal[axis] < 0.0 ? -point[(axis + 2) % 3] : point[(axis + 2) % 3]);
    }
    // Each hole runs against the outline, from its rightmost corner. They are joined from right to left.
    for (Loop& hole : loops) {
        if (glm::dot(loop_normal(points, hole), normal) > 0.0) {
            std::ranges::reverse(hole);
        }
        std::ranges::rotate(hole,
                            std::ranges::max_element(hole, {}, [&flat](std::size_t point) { return flat[point].x; }));
    }
    std::ranges::sort(loops, {}, [&flat](const Loop& hole) { return std::pair(-flat[hole[0]].x, hole[0]); });
    for (Loop& hole : loops) {
        const std::size_t place = visible_corner(flat, outline, flat[hole[0]]);
        hole.insert(hole.end(), {hole[0], outline[place]});
        outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(place) + 1, hole.begin(), hole.end());
    }
    return outline;
}

} // namespace kiln::pipeline::collada
