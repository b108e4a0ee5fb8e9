#pragma once

#include <cmath>
#include <cstddef>

#include "base/portable_math.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline {

/// Of unit length, or zero if `vector` has no direction.
template <class Vector>
[[nodiscard]] Vector unit_or_zero(const Vector& vector) {
    const auto squared = glm::dot(vector, vector);
    return std::isnormal(squared) ? vector / std::sqrt(squared) : Vector(0);
}

/// In radians, roughly.
template <class Vector>
[[nodiscard]] float angle_between(const Vector& a, const Vector& b) {
    const auto lengths = std::sqrt(glm::dot(a, a) * glm::dot(b, b));
    return std::isnormal(lengths) ? portable::rough_arc_cosine(static_cast<float>(glm::dot(a, b) / lengths)) : 0.0F;
}

/// The face's normal, twice as long as the face's area. It holds for faces that are concave or not flat.
[[nodiscard]] inline glm::dvec3 area_normal(const SourceMesh& mesh, std::size_t face) {
    const auto point = [&mesh](std::size_t corner) { return mesh.positions[mesh.corners[corner]]; };
    const std::size_t first = mesh.face_starts[face];
    glm::dvec3 sum(0.0);
    for (std::size_t corner = first + 2; corner < mesh.face_starts[face + 1]; ++corner) {
        sum += glm::cross(point(corner - 1) - point(first), point(corner) - point(first));
    }
    return sum;
}

} // namespace kiln::pipeline
