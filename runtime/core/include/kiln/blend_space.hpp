#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kiln/math.hpp"
#include "kiln/result.hpp"

namespace kiln {

/// Turns a position, such as a speed or a velocity, into weights for clips that each have a point of their own. Between
/// the points, the weighted mean of the points is the position. Any number of animators can share one.
class BlendSpace {
public:
    /// The most points that a space can have.
    static constexpr std::size_t most_points = 64;

    /// The up to three clips that have weight at a position. Unused places have a weight of 0.
    struct Blend {
        /// Indices of points.
        std::array<std::uint32_t, 3> points{};
        /// They add up to 1.
        glm::vec3 weights{1.0F, 0.0F, 0.0F};
    };

    /// Makes a 1D space, whose positions are (x, 0). Fails as the 2D form does.
    [[nodiscard]] static Result<BlendSpace> create(std::span<const float> points);
    /// Makes a 2D space. Its axes may have different units. Fails if there is no point or too many, or if two are
    /// equal.
    [[nodiscard]] static Result<BlendSpace> create(std::span<const glm::vec2> points);

    /// Returns the number of points.
    [[nodiscard]] std::size_t size() const { return points_.size(); }
    /// Returns the blend at a position. Outside the points, it is that of the nearest position inside.
    [[nodiscard]] Blend at(const glm::vec2& position) const;

private:
    BlendSpace() = default;

    /// The points are scaled into the unit square.
    glm::vec2 origin_{0.0F};
    glm::vec2 scale_{1.0F};
    std::vector<glm::vec2> points_;
    /// A Delaunay triangulation. If the points are on a line, each is two neighbours with the second repeated.
    std::vector<std::array<std::uint32_t, 3>> triangles_;
};

} // namespace kiln
