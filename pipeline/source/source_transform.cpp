#include "source/source_transform.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"

namespace kiln::pipeline {
namespace {

/// The cosine between two axes that a file's floats can be off by; more than this is shear.
constexpr double rounding_shear = 1e-5;

bool are_square(const glm::dvec3& a, const glm::dvec3& b, double tolerance) {
    return std::abs(glm::dot(a, b)) <= tolerance * glm::length(a) * glm::length(b);
}

/// Finds the rotation that `axes` must be multiplied by to stand at right angles, by Jacobi's method, and applies it.
glm::dmat3 square_up(glm::dmat3& axes) {
    constexpr int sweeps = 12;
    glm::dmat3 rotation(1.0);
    for (int step = 0; step < 3 * sweeps; ++step) {
        const int a = step % 3;
        const int b = (step + 1) % 3;
        if (are_square(axes[a], axes[b], 1e-15)) {
            continue;
        }
        const double ratio =
            (glm::dot(axes[b], axes[b]) - glm::dot(axes[a], axes[a])) / (2 * glm::dot(axes[a], axes[b]));
        const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(1 + ratio * ratio));
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        for (glm::dmat3* matrix : {&axes, &rotation}) {
            const glm::dvec3 first = (*matrix)[a];
            (*matrix)[a] = cosine * (first - tangent * (*matrix)[b]);
            (*matrix)[b] = cosine * ((*matrix)[b] + tangent * first);
        }
    }
    return rotation;
}

/// Gives the axes that were scaled to nothing a direction, at right angles to the others.
void complete_axes(glm::dmat3& axes) {
    for (int axis = 0; axis < 3; ++axis) {
        for (int guess = 0; guess < 3 && axes[axis] == glm::dvec3(0.0); ++guess) {
            glm::dvec3 direction = glm::dmat3(1.0)[(axis + guess) % 3];
            for (int other = 0; other < 3; ++other) {
                direction -= axes[other] * glm::dot(axes[other], direction);
            }
            axes[axis] = glm::length(direction) > 0.5 ? glm::normalize(direction) : axes[axis];
        }
    }
}

SourceTransform from_square_axes(glm::dmat3 axes, const glm::dvec3& translation) {
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    const double negligible = 1e-12 * std::max({scale.x, scale.y, scale.z});
    int most_reversed = 0;
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = scale[axis] > negligible ? axes[axis] / scale[axis] : glm::dvec3(0.0);
        most_reversed = axes[axis][axis] < axes[most_reversed][most_reversed] ? axis : most_reversed;
    }
    complete_axes(axes);
    if (glm::determinant(axes) < 0.0) {
        axes[most_reversed] = -axes[most_reversed];
        scale[most_reversed] = -scale[most_reversed];
    }
    return {translation, glm::normalize(glm::quat_cast(axes)), scale};
}

} // namespace

glm::dmat4 to_matrix(const SourceTransform& transform) {
    const glm::dmat3 turn = glm::mat3_cast(transform.rotation);
    return {glm::dvec4(turn[0] * transform.scale.x, 0.0), glm::dvec4(turn[1] * transform.scale.y, 0.0),
            glm::dvec4(turn[2] * transform.scale.z, 0.0), glm::dvec4(transform.translation, 1.0)};
}

Decomposition decompose(const glm::dmat4& matrix) {
    glm::dmat3 axes(matrix);
    if (are_square(axes[0], axes[1], rounding_shear) && are_square(axes[1], axes[2], rounding_shear) &&
        are_square(axes[2], axes[0], rounding_shear)) {
        return {from_square_axes(axes, matrix[3]), std::nullopt};
    }
    const glm::dmat3 rotation = square_up(axes);
    return {from_square_axes(axes, matrix[3]), from_square_axes(glm::transpose(rotation), glm::dvec3(0.0))};
}

Transform to_float(const SourceTransform& transform) {
    const glm::dquat& turn = transform.rotation;
    // Adding zero turns -0 into 0, so that equal transforms have equal bytes.
    const glm::vec4 xyzw = glm::vec4(glm::dvec4(turn.x, turn.y, turn.z, turn.w) * (turn.w < 0.0 ? -1.0 : 1.0)) + 0.0F;
    return {glm::vec3(transform.translation) + 0.0F, glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z),
            glm::vec3(transform.scale) + 0.0F};
}

glm::dquat axis_rotation(int axis, double degrees) {
    const auto [sine, cosine] = portable::sine_cosine(degrees / 2);
    glm::dvec3 direction(0.0);
    direction[axis] = sine;
    return {cosine, direction};
}

glm::dquat euler_rotation(const glm::dvec3& degrees) {
    return axis_rotation(2, degrees.z) * axis_rotation(1, degrees.y) * axis_rotation(0, degrees.x);
}

glm::dquat turn_between(const glm::dquat& from, const glm::dquat& to, double share) {
    const glm::dquat near = glm::dot(from, to) < 0.0 ? -to : to;
    const double cosine = std::min(glm::dot(from, near), 1.0);
    const double angle = portable::angle_of(cosine, std::sqrt(1.0 - cosine * cosine));
    const bool tiny = angle < 0.01;
    const double of_from = tiny ? 1.0 - share : portable::sine_cosine((1.0 - share) * angle).sine;
    const double of_near = tiny ? share : portable::sine_cosine(share * angle).sine;
    return glm::normalize(from * of_from + near * of_near);
}

double largest_stretch(const glm::dmat3& matrix) {
    // No eigenvalue of a matrix is larger than its largest sum of a row's magnitudes.
    const glm::dmat3 gram = glm::transpose(matrix) * matrix;
    const glm::dvec3 sums = glm::abs(gram[0]) + glm::abs(gram[1]) + glm::abs(gram[2]);
    return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

double largest_scale(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    return std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
}

} // namespace kiln::pipeline
