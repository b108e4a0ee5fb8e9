#pragma once

#include <vector>

#include "kiln/scene.hpp"

namespace kiln::tool {

/// Triangles in the world.
struct PosedGeometry {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    /// Anticlockwise from the front, in mirrored parts too.
    std::vector<std::uint32_t> indices;
};

/// All that is visible in a scene, as it is posed now and at the LODs that are set.
[[nodiscard]] PosedGeometry posed_geometry(Scene& scene);

} // namespace kiln::tool
