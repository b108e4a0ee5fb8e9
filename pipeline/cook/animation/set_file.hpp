#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "cook/animation/curve.hpp"
#include "cook/animation/float_curves.hpp"

namespace kiln::pipeline {

/// A clip as the file holds it; see schemas/animation.fbs.
struct PackedClip {
    std::string name;
    std::int32_t first_frame = 0;
    std::int32_t last_frame = 0;
    float frame_rate = 0.0F;
    float error = 0.0F;
    bool loop = false;
    std::vector<SourceEvent> events;
    std::vector<glm::vec4> travel;
    std::vector<float> key_times;
    std::vector<std::uint16_t> constant_targets;
    std::vector<float> constant_values;
    std::vector<std::uint16_t> packed_targets;
    std::vector<float> packed_minimums;
    std::vector<std::uint16_t> packed_steps;
    std::vector<std::uint8_t> group_widths;
    std::vector<std::uint8_t> packed_frames;
    std::vector<std::uint16_t> float_targets;
    std::vector<float> float_frames;
    PackedCurves curves;
    bool only_curves = false;
};

/// Fills the lists of `packed`.
void pack_curves(const ClipCurves& clip, PackedClip& packed);

/// The bytes of a `.kanim`.
[[nodiscard]] Bytes write_set(const Rig& rig, std::span<const SetCurve> curves, const std::vector<PackedClip>& clips,
                              const Limits& limits);

} // namespace kiln::pipeline
