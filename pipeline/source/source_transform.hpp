#pragma once

#include <optional>

#include <glm/ext/quaternion_double.hpp>
#include <glm/gtc/quaternion.hpp>

#include "kiln/math.hpp"

namespace kiln::pipeline {

/// A Transform in doubles, which hold survey coordinates.
struct SourceTransform {
    glm::dvec3 translation{0.0};
    glm::dquat rotation{1.0, 0.0, 0.0, 0.0};
    glm::dvec3 scale{1.0};

    friend bool operator==(const SourceTransform&, const SourceTransform&) = default;
};

/// A matrix as transforms. One with shear takes two: `outer` times `inner`.
struct Decomposition {
    SourceTransform outer;
    std::optional<SourceTransform> inner;
};

[[nodiscard]] glm::dmat4 to_matrix(const SourceTransform& transform);
[[nodiscard]] Decomposition decompose(const glm::dmat4& matrix);

/// Returns the transform as cooked files hold it: in floats, with the rotation's w at or above zero.
[[nodiscard]] Transform to_float(const SourceTransform& transform);

/// The turn about the axis 0, 1 or 2.
[[nodiscard]] glm::dquat axis_rotation(int axis, double degrees);
/// Degrees about X, then Y, then Z.
[[nodiscard]] glm::dquat euler_rotation(const glm::dvec3& degrees);
/// At a steady speed, the shorter way round.
[[nodiscard]] glm::dquat turn_between(const glm::dquat& from, const glm::dquat& to, double share);

[[nodiscard]] inline glm::dvec3 transform_point(const glm::dmat4& matrix, const glm::dvec3& point) {
    return matrix * glm::dvec4(point, 1.0);
}

/// The length of the matrix's longest axis.
[[nodiscard]] double largest_scale(const glm::dmat4& matrix);
/// Returns a bound on how much the matrix lengthens any vector. Without shear, it is the length of the longest axis.
[[nodiscard]] double largest_stretch(const glm::dmat3& matrix);

} // namespace kiln::pipeline
