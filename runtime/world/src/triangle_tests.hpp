#pragma once

#include <optional>

#include "mesh_search.hpp"

namespace kiln::detail {

/// The multiple of `step`, from 0 to `most`, at which a line from `origin` crosses the triangle.
[[nodiscard]] inline std::optional<float> cross_triangle(const glm::vec3& origin, const glm::vec3& step, float most,
                                                         const Triangle& triangle) {
    // So that rounding lets nothing through between two triangles.
    constexpr double slack = 1e-6;
    const glm::dvec3 first = glm::dvec3(triangle[1]) - glm::dvec3(triangle[0]);
    const glm::dvec3 second = glm::dvec3(triangle[2]) - glm::dvec3(triangle[0]);
    const glm::dvec3 offset = glm::dvec3(origin) - glm::dvec3(triangle[0]);
    const glm::dvec3 across = glm::cross(glm::dvec3(step), second);
    const double inverse = 1 / glm::dot(first, across);
    const double u = glm::dot(offset, across) * inverse;
    if (const bool may_be_inside = u >= -slack && u <= 1 + slack; !may_be_inside) {
        return std::nullopt;
    }
    const glm::dvec3 other = glm::cross(offset, first);
    const double v = glm::dot(glm::dvec3(step), other) * inverse;
    const double along = glm::dot(second, other) * inverse;
    if (const bool meets = v >= -slack && u + v <= 1 + slack && along >= 0.0 && along <= most; !meets) {
        return std::nullopt;
    }
    return static_cast<float>(along);
}

/// Of unit length, and on the side that `step` comes from.
[[nodiscard]] glm::vec3 normal_against(const Triangle& triangle, const glm::vec3& step);

struct BoxContact {
    /// A multiple of the step; 0 if they overlap from the start.
    float along = 0.0F;
    /// Then it is the shortest way out.
    glm::vec3 normal{0.0F};
};

/// When the box from -`half` to `half`, moving by multiples of `step` from 0 to `most`, first touches the triangle.
[[nodiscard]] std::optional<BoxContact> touch_triangle(const glm::vec3& half, const glm::vec3& step, float most,
                                                       const Triangle& triangle);

} // namespace kiln::detail
