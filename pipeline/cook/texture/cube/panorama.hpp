#pragma once

#include "cook/texture/cube/cube.hpp"

namespace kiln::pipeline {

/// Projects an equirectangular image onto a cube. Its centre lies on the +Z face, which a camera sees that looks along
/// -Z, and its top row is straight up.
[[nodiscard]] Cube cube_from_panorama(LinearImage panorama, std::uint32_t side);

} // namespace kiln::pipeline
