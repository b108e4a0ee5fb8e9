#pragma once

#include "base/simd.hpp"
#include "cook/texture/cube/cube.hpp"

namespace kiln::pipeline {

/// Blurs a cube by the GGX lobe of a surface that is seen from straight above. Karis, "Real Shading in Unreal Engine
/// 4", 2013. It sums over a quadtree of the texels instead of taking random samples, so a sun leaves no speckles.
class Prefilter {
public:
    explicit Prefilter(const Cube& cube);

    /// `roughness` is above 0 and at most 1. The lobe's width is its square.
    [[nodiscard]] LinearImage face(std::size_t face, std::uint32_t side, float roughness) const;

private:
    /// The four quarters of a node of the quadtree.
    struct Quarters {
        /// The x, y and z of the direction to each one's centre.
        std::array<Four, 3> directions{};
        Four solid_angles{};
        /// Its mean red, green and blue.
        std::array<Four, 3> light{};
        /// Above 1 where its light is uneven and bright, so that it is split sooner.
        Four contrast{};
    };
    /// Red, green and blue, and the sum of their weights.
    using Sums = std::array<Four, 4>;

    void gather(std::size_t level, std::size_t node, const glm::vec3& normal, float width_squared, Sums& sums) const;

    /// The first level has a node for each face. The quarters of node n are the nodes 4n to 4n + 3 of the next level.
    std::vector<std::vector<Quarters>> levels_;
};

} // namespace kiln::pipeline
