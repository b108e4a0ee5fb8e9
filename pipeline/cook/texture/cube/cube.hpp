#pragma once

#include "cook/texture/linear_image.hpp"
#include "format/irradiance.hpp"

namespace kiln::pipeline {

/// The faces +X, -X, +Y, -Y, +Z and -Z, which are squares of one size.
using Cube = std::array<LinearImage, 6>;

/// `texel` counts along the rows of a face.
[[nodiscard]] inline format::CubeRay ray_through(std::size_t face, std::size_t texel, std::uint32_t side) {
    const glm::vec2 place = glm::vec2(glm::uvec2(texel % side, texel / side)) + 0.5F;
    return format::cube_ray(face, place.x, place.y, static_cast<float>(side));
}

} // namespace kiln::pipeline
