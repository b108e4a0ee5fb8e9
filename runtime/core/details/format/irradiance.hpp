#pragma once

// The light that a sky casts on a matt surface, as spherical harmonics up to the second order. Ramamoorthi and
// Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.

#include <array>
#include <cmath>

#include "kiln/math.hpp"

namespace kiln::format {

inline constexpr std::size_t irradiance_terms = 9;
using Irradiance = std::array<glm::vec3, irradiance_terms>;

/// The way through the centre of one texel of a cube, in world space.
struct CubeRay {
    /// Of unit length.
    glm::vec3 direction;
    /// The texel's solid angle.
    float solid_angle;
};

/// `x` and `y` count texels from the face's top left corner. The cube's +Z face lies towards the world's -Z.
[[nodiscard]] inline CubeRay cube_ray(std::size_t face, float x, float y, float side) {
    const glm::vec2 at = glm::vec2(x, y) * (2.0F / side) - 1.0F;
    const std::array<glm::vec3, 6> ways = {glm::vec3(1, -at.y, at.x), {-1, -at.y, -at.x}, {at.x, 1, -at.y},
                                           {at.x, -1, at.y},          {at.x, -at.y, -1},  {-at.x, -at.y, 1}};
    const float nearness = 1.0F / std::sqrt(1.0F + glm::dot(at, at));
    return {ways[face] * nearness, 4.0F / (side * side) * nearness * nearness * nearness};
}

/// Sums samples of light that cover the whole sphere.
class IrradianceSum {
public:
    void add(const CubeRay& ray, const glm::vec3& light) {
        // Each is how much of that harmonic a matt surface passes on.
        constexpr std::array weights = {1.0, 2.0, 2.0, 2.0, 15.0 / 4, 15.0 / 4, 15.0 / 4, 15.0 / 16, 5.0 / 16};
        const glm::dvec3 n = ray.direction;
        const std::array terms = {
            1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.x * n.z, n.x * n.x - n.y * n.y, 3 * n.z * n.z - 1};
        for (std::size_t term = 0; term < terms.size(); ++term) {
            sums_[term] += glm::dvec3(light) * (terms[term] * weights[term] * ray.solid_angle);
        }
        whole_ += ray.solid_angle;
    }

    [[nodiscard]] Irradiance result() const {
        Irradiance factors{};
        for (std::size_t term = 0; term < factors.size(); ++term) {
            factors[term] = sums_[term] / whole_;
        }
        return factors;
    }

private:
    std::array<glm::dvec3, irradiance_terms> sums_{};
    double whole_ = 0.0;
};

} // namespace kiln::format
