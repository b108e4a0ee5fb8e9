#pragma once

#include <cstddef>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace kiln::art {

/// Polygons with counter-clockwise fronts.
struct Shape {
    std::vector<glm::dvec3> positions;
    /// One a position, from the bottom left; or none.
    std::vector<glm::dvec2> uvs;
    std::vector<std::vector<int>> faces;

    [[nodiscard]] Shape transformed(const glm::dmat4& matrix) const;
    /// Each face as a fan of triangles.
    [[nodiscard]] Shape triangulated() const;
    void add(const Shape& other);
};

/// The square from (0, 0, 0) to (1, 1, 0), facing +Z, with x and y as its UVs.
[[nodiscard]] Shape quad();

/// Six faces with corners of their own, each showing the whole texture.
[[nodiscard]] Shape box(const glm::dvec3& low, const glm::dvec3& high);

/// A profile of (radius, height) points, from the bottom up, turned about the Y axis. It has no UVs and no seam.
[[nodiscard]] Shape lathe(const std::vector<glm::dvec2>& profile, int sides);

[[nodiscard]] Shape sphere(double radius, int rings, int sides);
/// A sphere with a radius of its own along each axis.
[[nodiscard]] Shape ball(const glm::dvec3& centre, const glm::dvec3& radii);

[[nodiscard]] glm::dmat4 moved(const glm::dvec3& offset);
[[nodiscard]] glm::dmat4 turned(double radians, const glm::dvec3& axis);

} // namespace kiln::art
