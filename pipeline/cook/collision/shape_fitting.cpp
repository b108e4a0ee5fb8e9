#include "cook/collision/shape_fitting.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"
#include "cook/mesh/bvh.hpp"
#include "cook/mesh/directions.hpp"
#include "cook/mesh/distinct.hpp"
#include "os/codec_module.hpp"
#include "source/convex_hull.hpp"

namespace kiln::pipeline {
namespace {

/// Returns the points, with copies on both sides along each direction in which they have next to no extent.
std::vector<glm::dvec3> thickened(std::span<const glm::dvec3> flat) {
    // Or more, where floats could not hold that.
    constexpr double half_thickness = 0.0005;
    std::vector<glm::dvec3> points(flat.begin(), flat.end());
    glm::dmat3 across(1.0);
    double size = 0.0;
    for (int found = 0; found < 3; ++found) {
        const auto offset = [&](const glm::dvec3& point) { return across * (point - points[0]); };
        glm::dvec3 way =
            offset(std::ranges::max(points, {}, [&](const glm::dvec3& point) { return glm::length(offset(point)); }));
        size = std::max(size, glm::length(way));
        if (glm::length(way) <= 1e-5 * size) {
            way = glm::normalize(std::ranges::max({across[0], across[1], across[2]}, {},
                                                  [](const glm::dvec3& one) { return glm::length(one); }));
            const glm::dvec3 step = way * std::max({half_thickness, 1e-5 * size, 0x1p-22 * glm::length(flat[0])});
            for (std::size_t index = 0, count = points.size(); index < count; ++index) {
                points.push_back(points[index] + step);
                points[index] -= step;
            }
        }
        across -= glm::outerProduct(glm::normalize(way), glm::normalize(way));
    }
    return points;
}

struct OrientedBox {
    glm::dmat3 axes{1.0};
    glm::dvec3 centre{0.0};
    glm::dvec3 half{HUGE_VAL};

    [[nodiscard]] double volume() const { return half.x * half.y * half.z; }
};

/// The box's x is along `first`, and `second` lies in the plane of its x and y.
OrientedBox box_along(const glm::dvec3& first, const glm::dvec3& second, std::span<const glm::vec3> points) {
    const glm::dvec3 x = unit_or_zero(first);
    const glm::dvec3 z = unit_or_zero(glm::cross(first, second));
    if (z == glm::dvec3(0.0)) {
        return {};
    }
    const glm::dmat3 axes(x, glm::cross(z, x), z);
    glm::dvec3 low(HUGE_VAL);
    glm::dvec3 high(-HUGE_VAL);
    for (const glm::vec3& point : points) {
        low = glm::min(low, glm::dvec3(point) * axes);
        high = glm::max(high, glm::dvec3(point) * axes);
    }
    return {axes, axes * ((low + high) / 2.0), (high - low) / 2.0};
}

/// An artist may have frozen the shape's rotation into its vertices, so each face is tried with each of its edges.
OrientedBox best_box(const CookedShape& hull, const glm::dmat3& axes) {
    constexpr std::size_t most_corners = 3000;
    constexpr double clearly_smaller = 0.95;
    OrientedBox best;
    for (std::size_t corner = 0; corner < std::min(hull.indices.size(), most_corners); ++corner) {
        const auto at = [&](std::size_t step) {
            return glm::dvec3(hull.vertices[hull.indices[corner / 3 * 3 + (corner + step) % 3]]);
        };
        const OrientedBox own = box_along(at(1) - at(0), at(2) - at(0), hull.vertices);
        best = own.volume() < best.volume() ? own : best;
    }
    const OrientedBox given = box_along(axes[0], axes[1], hull.vertices);
    return best.volume() < clearly_smaller * given.volume() ? best : given;
}

} // namespace

CookedShape welded_shape(std::span<const glm::dvec3> corners) {
    std::vector<glm::vec3> points(corners.size());
    std::ranges::transform(corners, points.begin(), [](const glm::dvec3& corner) { return glm::vec3(corner) + 0.0F; });
    Distinct distinct = number_distinct(points);
    CookedShape shape{ShapeKind::Mesh};
    for (const std::uint32_t first : distinct.firsts()) {
        shape.bounds.add(shape.vertices.emplace_back(points[first]));
    }
    shape.indices = std::move(distinct.numbers);
    return shape;
}

CookedShape mesh_shape(std::span<const glm::dvec3> corners) {
    CookedShape shape = welded_shape(corners);
    shape.bvh = build_bvh(shape.vertices, shape.indices, shape.bounds);
    return shape;
}

CookedShape hull_shape(std::span<const glm::dvec3> points, std::uint32_t most_vertices) {
    const std::vector<glm::dvec3> solid = thickened(points);
    std::vector<std::uint32_t> numbers;
    KILN_CODEC(kiln_convex_hull)(solid, most_vertices, numbers);
    if (numbers.empty()) {
        fail(Code::NoGeometry, "qhull finds no convex hull for a collision shape; give the shape some volume");
    }
    std::vector<glm::dvec3> corners(numbers.size());
    std::ranges::transform(numbers, corners.begin(), [&solid](std::uint32_t number) { return solid[number]; });
    CookedShape shape = mesh_shape(corners);
    shape.kind = ShapeKind::Hull;
    return shape;
}

CookedShape primitive_shape(ShapeKind kind, std::span<const glm::dvec3> points, const glm::dmat3& axes) {
    CookedShape shape = hull_shape(points);
    OrientedBox box =
        kind == ShapeKind::Sphere ? box_along({1, 0, 0}, {0, 1, 0}, shape.vertices) : best_box(shape, axes);
    // A capsule's long axis is its y.
    while (kind == ShapeKind::Capsule && box.half.y < std::max(box.half.x, box.half.z)) {
        box = {{box.axes[1], box.axes[2], box.axes[0]}, box.centre, {box.half.y, box.half.z, box.half.x}};
    }
    double radius = 0.0;
    for (const glm::vec3& vertex : shape.vertices) {
        const glm::dvec3 local = (glm::dvec3(vertex) - box.centre) * box.axes;
        radius = std::max(radius, glm::length(local * glm::dvec3(1, kind == ShapeKind::Sphere ? 1 : 0, 1)));
    }
    const glm::dvec3 half = kind == ShapeKind::Box ? box.half
                            : kind == ShapeKind::Capsule
                                ? glm::dvec3(radius, std::max(box.half.y - radius, 0.0), radius)
                                : glm::dvec3(radius);
    shape.kind = kind;
    shape.placement = {glm::vec3(box.centre) + 0.0F, glm::quat(glm::quat_cast(box.axes))};
    shape.half_size = half;
    return shape;
}

} // namespace kiln::pipeline
