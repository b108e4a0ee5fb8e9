#pragma once

// The closest point of a triangle to a point, for four pairs of them at once.

#include <array>
#include <limits>
#include <utility>

#include "base/simd.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {

using TrianglePoints = std::array<glm::vec3, 3>;

inline constexpr float no_distance = std::numeric_limits<float>::max();

[[nodiscard]] inline float squared(const glm::vec3& vector) {
    return glm::dot(vector, vector);
}

/// Twice the triangle's area, in the direction of its front.
[[nodiscard]] inline glm::vec3 area_vector(const TrianglePoints& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

struct FourPoints {
    Four x{};
    Four y{};
    Four z{};

    [[nodiscard]] static FourPoints all(const glm::vec3& point) {
        return {point.x - Four{}, point.y - Four{}, point.z - Four{}};
    }

    [[nodiscard]] static FourPoints of(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, const glm::vec3& d) {
        return {Four{a.x, b.x, c.x, d.x}, Four{a.y, b.y, c.y, d.y}, Four{a.z, b.z, c.z, d.z}};
    }

    [[nodiscard]] glm::vec3 at(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::size_t lane, const glm::vec3& point) {
        x[lane] = point.x;
        y[lane] = point.y;
        z[lane] = point.z;
    }

    friend FourPoints operator+(const FourPoints& a, const FourPoints& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend FourPoints operator-(const FourPoints& a, const FourPoints& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend FourPoints operator*(const FourPoints& a, Four factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
    friend Four dot(const FourPoints& a, const FourPoints& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend FourPoints cross(const FourPoints& a, const FourPoints& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

[[nodiscard]] inline float largest_of(Four values) {
    const Four pairs = most_of(values, Four{values[2], values[3], values[2], values[3]});
    return most_of(pairs, Four{pairs[1]})[0];
}

[[nodiscard]] inline float smallest_of(Four values) {
    const Four pairs = least_of(values, Four{values[2], values[3], values[2], values[3]});
    return least_of(pairs, Four{pairs[1]})[0];
}

/// Returns the first lane that has the value, or else the last.
[[nodiscard]] inline std::size_t lane_of(Four values, float value) {
    const FourWholes differs = values != value;
    return static_cast<std::size_t>(-(differs[0] + (differs[0] & differs[1]) + (differs[0] & differs[1] & differs[2])));
}

struct ClosestPoints {
    Four squared_distance;
    /// The weights of the triangle's second and third corner.
    Four u;
    Four v;

    /// Keeps the nearer of the two in each lane.
    KILN_ALWAYS_INLINE void take(const ClosestPoints& other) {
        const FourWholes is_nearer = other.squared_distance < squared_distance;
        *this = {least_of(other.squared_distance, squared_distance), select(is_nearer, other.u, u),
                 select(is_nearer, other.v, v)};
    }
};

/// Four triangles, which may be the same one, prepared for many points. Their area may be zero.
class FourTriangles {
public:
    KILN_ALWAYS_INLINE FourTriangles(const FourPoints& a, const FourPoints& b, const FourPoints& c)
        : origin_(a),
          first_(b - a),
          second_(c - a),
          third_(c - b),
          per_first_(reciprocal(dot(first_, first_))),
          per_second_(reciprocal(dot(second_, second_))),
          per_third_(reciprocal(dot(third_, third_))) {
        const FourPoints normal = cross(first_, second_);
        squared_area_ = dot(normal, normal);
        const FourPoints scaled = normal * reciprocal(squared_area_);
        to_u_ = cross(second_, scaled);
        to_v_ = cross(scaled, first_);
    }

    KILN_ALWAYS_INLINE explicit FourTriangles(const TrianglePoints& triangle)
        : FourTriangles(FourPoints::all(triangle[0]), FourPoints::all(triangle[1]), FourPoints::all(triangle[2])) {}

    /// Each result is measured to a real point of the triangle, so rounding never makes it much too small.
    [[nodiscard]] KILN_ALWAYS_INLINE ClosestPoints closest(const FourPoints& points) const {
        const FourPoints offset = points - origin_;
        const Four u = dot(offset, to_u_);
        const Four v = dot(offset, to_v_);
        const FourPoints height = offset - first_ * u - second_ * v;
        const FourWholes is_above = (u >= 0.0F) & (v >= 0.0F) & (u + v <= 1.0F);
        ClosestPoints best{select(is_above, dot(height, height), Four{} + no_distance), u, v};
        const auto [to_first, on_first] = along(offset, first_, per_first_);
        const auto [to_second, on_second] = along(offset, second_, per_second_);
        const auto [to_third, on_third] = along(offset - first_, third_, per_third_);
        best.take({to_first, on_first, Four{}});
        best.take({to_second, Four{}, on_second});
        best.take({to_third, 1.0F - on_third, on_third});
        return best;
    }

    /// Returns how far each point lies outside the edge opposite each corner, along the triangle's plane. The four must
    /// be one triangle.
    [[nodiscard]] std::array<Four, 3> beyond_edges(const FourPoints& points) const {
        const FourPoints offset = points - origin_;
        const Four u = dot(offset, to_u_);
        const Four v = dot(offset, to_v_);
        // Each weight is a share of the height above the opposite edge.
        const Four heights = Four{per_third_[0], per_second_[0], per_first_[0], 0.0F} * squared_area_;
        return {(u + v - 1.0F) * std::sqrt(heights[0]), u * -std::sqrt(heights[1]), v * -std::sqrt(heights[2])};
    }

    [[nodiscard]] Four longest_squared() const {
        return 1.0F / least_of(least_of(per_first_, per_second_), per_third_);
    }

private:
    /// Returns the squared distance to an edge, and the share of the edge at which it is closest.
    KILN_ALWAYS_INLINE static std::pair<Four, Four> along(const FourPoints& from, const FourPoints& edge,
                                                          Four per_length) {
        const Four share = clamped(dot(from, edge) * per_length, 0.0F, 1.0F);
        const FourPoints rest = from - edge * share;
        return {dot(rest, rest), share};
    }
    static Four reciprocal(Four values) { return 1.0F / most_of(values, Four{} + 1e-30F); }

    FourPoints origin_;
    // The edges from corner 0 to 1, from 0 to 2, and from 1 to 2, and the reciprocals of their squared lengths.
    FourPoints first_;
    FourPoints second_;
    FourPoints third_;
    Four per_first_;
    Four per_second_;
    Four per_third_;
    /// Of the parallelogram on two edges.
    Four squared_area_;
    /// The gradients of the weights.
    FourPoints to_u_;
    FourPoints to_v_;
};

} // namespace kiln::pipeline
