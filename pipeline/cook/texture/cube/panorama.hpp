#pragma once

#include "cook/texture/cube/cube.hpp"

namespace kiln::pipeline {

/// Projects an equirectangular image onto a cube. Its top row is straight up, and its centre lies towards +X, as in
/// Blender. It is then turned by `degrees` about +Y, anticlockwise as seen from above.
[[nodiscard]] Cube cube_from_panorama(LinearImage panorama, std::uint32_t side, float degrees);

} // namespace kiln::pipeline
