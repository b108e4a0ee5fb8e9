#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

/// The joints of an animation set.
struct Rig {
    std::vector<std::string> names;
    /// For each joint an earlier joint, or -1.
    std::vector<std::int32_t> parents;
    std::vector<Transform> rest_pose;
    /// How far from each joint, in its own space, the vertices that it moves reach. Its error is measured there.
    std::vector<float> radii;
    /// The joints that move any vertex. The others have the reach as their radius.
    std::vector<std::size_t> with_vertices;

    [[nodiscard]] std::size_t size() const { return parents.size(); }
};

} // namespace kiln::pipeline
