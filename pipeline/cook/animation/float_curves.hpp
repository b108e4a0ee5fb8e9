#pragma once

#include <vector>

#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// A clip's float curves as the file holds them; see schemas/animation.fbs.
struct PackedCurves {
    std::vector<CurveTrack> tracks;
    std::vector<std::uint16_t> values;
    std::vector<float> times;
    float error = 0.0F;
};

/// Appends a curve, as number `number` of the set. It is never off by more than `tolerance` times its range. Its least
/// and most value stay, and so do whole numbers in a curve that has only those.
void pack_float_curve(const SourceCurve& curve, std::uint32_t number, std::size_t frame_count, double tolerance,
                      PackedCurves& packed);

} // namespace kiln::pipeline
