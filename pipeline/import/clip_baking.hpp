#pragma once

// Turns the curves of any format into clips.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "import/import.hpp"

namespace kiln::pipeline {

/// How one node moves through a take.
struct NodeMotion {
    std::uint32_t node = 0;
    /// Returns the node's transform at a time in seconds. At a step it returns the value after it. Any thread may call
    /// it.
    std::function<SourceTransform(double seconds)> at;
    /// The times of the keys of each curve that is not constant. Empty for a node that keeps still.
    std::vector<double> keys;
    /// Those of the keys at which the value may jump.
    std::vector<double> steps;
    /// Whether it has splines that were not made for any frame rate, and must be followed between frames too.
    bool is_curved = false;
};

struct SourceTake {
    std::string name;
    /// In seconds.
    double start = 0.0;
    double end = 0.0;
    /// The file's own rate. If it is 0, the first common rate that has a frame at every key is used.
    double frame_rate = 0.0;
    std::vector<NodeMotion> motions;
    bool loop = false;
    /// Their names, and their times in seconds.
    std::vector<std::pair<std::string, double>> events;
};

/// Adds a clip to the scene for each take that moves a node. A clip has a key at each frame, two at each step, and one
/// at each key between frames that the frames alone would miss. The scene's nodes and unit must be set.
void bake_takes(std::span<const SourceTake> takes, const ImportContext& context, SourceScene& scene);

} // namespace kiln::pipeline
