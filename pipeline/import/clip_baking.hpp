#pragma once

// Turns the curves of any format into clips.

#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "import/import.hpp"

namespace kiln::pipeline {

/// Key times are often floats, so a key within this fraction of a frame is meant for that frame.
inline constexpr double frame_slack = 0.01;
/// How many seconds before and after a step its two values are read.
inline constexpr double step_margin = 1e-6;

[[nodiscard]] inline bool is_on_a_frame(double frames) {
    return std::abs(frames - std::round(frames)) < frame_slack;
}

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

/// How one number changes through a take. The members that `NodeMotion` has too mean the same.
struct CurveMotion {
    std::uint32_t node = 0;
    CurveKind kind = CurveKind::Shape;
    /// Of the blend shape or the property.
    std::string name;
    /// Its value as the file was saved.
    double saved = 0.0;
    std::function<double(double seconds)> at;
    std::vector<double> keys;
    std::vector<double> steps;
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
    std::vector<CurveMotion> curves;
};

/// Adds a clip to the scene for each take that moves a node or has a curve. A clip has a key at each frame, two at each
/// step, and one at each key between frames that the frames alone would miss. The scene's nodes and unit must be set.
void bake_takes(std::span<const SourceTake> takes, const ImportContext& context, SourceScene& scene);

} // namespace kiln::pipeline
