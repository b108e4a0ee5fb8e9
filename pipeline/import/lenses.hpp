#pragma once

// The geometry of cameras and spot lights that several formats share.

#include <optional>

#include "base/portable_math.hpp"
#include "kiln/model_objects.hpp"

namespace kiln::pipeline {

/// Returns the extent that a field of view spans at a distance of one.
[[nodiscard]] inline double extent_of_angle(double degrees) {
    const auto [sine, cosine] = portable::sine_cosine(std::clamp(degrees, 0.0, 179.0) / 2);
    return 2 * sine / cosine;
}

/// The inverse of `extent_of_angle`.
[[nodiscard]] inline float angle_of_extent(double extent) {
    return static_cast<float>(2 * portable::angle_of(1.0, extent / 2));
}

/// Returns the aim, in a node's space, from the node to a point in the scene. `up` is the scene's. It returns nothing
/// if the target is at the node, or the node has no size.
[[nodiscard]] inline std::optional<Aim> aim_at(const glm::dmat4& node, const glm::dvec3& target, const glm::dvec3& up) {
    const glm::dmat4 to_node = glm::inverse(node);
    const glm::dvec3 forward = glm::normalize(glm::dvec3(to_node * glm::dvec4(target, 1.0)));
    if (!std::isnormal(glm::length(forward))) {
        return std::nullopt;
    }
    glm::dvec3 right = glm::cross(forward, glm::normalize(glm::dmat3(to_node) * up));
    if (glm::length(right) < 1e-6) {
        right = glm::cross(forward, std::abs(forward.y) < 0.9 ? glm::dvec3(0.0, 1.0, 0.0) : glm::dvec3(0.0, 0.0, -1.0));
    }
    return Aim{.forward = forward, .up = glm::normalize(glm::cross(right, forward))};
}

} // namespace kiln::pipeline
