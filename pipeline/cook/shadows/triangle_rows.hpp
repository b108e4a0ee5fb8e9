#pragma once

// The ray test is that of Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.

#include <cstring>
#include <vector>

#include "base/simd.hpp"
#include "mesh_search.hpp"

namespace kiln::pipeline {

/// A mesh's triangles, decoded and laid out so that a ray meets four at once. A bake asks millions of times.
class TriangleRows {
public:
    explicit TriangleRows(const detail::MeshSearch& search) {
        search.each([&](std::size_t place) {
            const detail::Triangle corners = search.triangle(place);
            const std::array<glm::vec3, 3> values = {corners[0], corners[1] - corners[0], corners[2] - corners[0]};
            count_ = std::max(count_, place / 3 + 1);
            for (int row = 0; row < 9; ++row) {
                rows_[row].resize(count_ + lanes);
                rows_[row][place / 3] = values[row / 3][row % 3];
            }
        });
    }

    /// Whether the ray crosses one of a run at a point for which `counts` holds. That gets the triangle's place and the
    /// shares of its second and third corner.
    template <class Counts>
    [[nodiscard]] bool any_crossed(const detail::Probe& ray, std::size_t first, std::size_t end,
                                   const Counts& counts) const {
        // So that rounding lets no light through between two triangles.
        constexpr float slack = 1e-4F;
        const Vector step = spread(ray.step);
        const Vector origin = spread(ray.origin);
        end = std::min(end / 3, count_);
        for (std::size_t triangle = first / 3; triangle < end; triangle += lanes) {
            const Vector corner = load(0, triangle);
            const Vector one = load(3, triangle);
            const Vector other = load(6, triangle);
            const Vector offset = {origin.x - corner.x, origin.y - corner.y, origin.z - corner.z};
            const Vector across = cross(step, other);
            const Vector beside = cross(offset, one);
            const Four inverse = 1.0F / dot(one, across);
            const Four u = dot(offset, across) * inverse;
            const Four v = dot(step, beside) * inverse;
            const Four along = dot(other, beside) * inverse;
            const auto crossed =
                (u >= -slack) & (v >= -slack) & (u + v <= 1 + slack) & (along >= 0.0F) & (along <= ray.most);
            const bool any = (crossed[0] | crossed[1] | crossed[2] | crossed[3]) != 0;
            for (std::size_t lane = 0; any && lane < std::min(lanes, end - triangle); ++lane) {
                if (crossed[lane] != 0 && counts(3 * (triangle + lane), glm::vec2(u[lane], v[lane]))) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    static constexpr std::size_t lanes = 4;
    struct Vector {
        Four x, y, z;
    };

    static Vector spread(const glm::vec3& value) { return {Four{} + value.x, Four{} + value.y, Four{} + value.z}; }
    static Four dot(const Vector& left, const Vector& right) {
        return left.x * right.x + left.y * right.y + left.z * right.z;
    }
    static Vector cross(const Vector& left, const Vector& right) {
        return {left.y * right.z - left.z * right.y, left.z * right.x - left.x * right.z,
                left.x * right.y - left.y * right.x};
    }
    [[nodiscard]] Vector load(std::size_t row, std::size_t triangle) const {
        Vector values{};
        std::memcpy(&values.x, &rows_[row][triangle], sizeof(Four));
        std::memcpy(&values.y, &rows_[row + 1][triangle], sizeof(Four));
        std::memcpy(&values.z, &rows_[row + 2][triangle], sizeof(Four));
        return values;
    }

    /// By axis: the first corners, and the two edges from them. Zeros fill up the last four.
    std::array<std::vector<float>, 9> rows_;
    std::size_t count_ = 0;
};

} // namespace kiln::pipeline
