#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "cook/animation/rig.hpp"
#include "format/components.hpp"

namespace kiln::pipeline {

/// Beside 1 to 16 bits, a component can be stored in these ways.
inline constexpr int rest_width = -1;
inline constexpr int constant_width = 0;
inline constexpr int float_width = format::max_group_width + 1;

/// One component of one joint through a clip, and the width that it is stored with.
struct Curve {
    /// One a frame, or a single one.
    std::vector<float> values;
    float rest = 0.0F;
    float low = 0.0F;
    float high = 0.0F;
    int width = float_width;
    /// None, or for each frame how many cells from its own a value is stored, to offset the errors of others.
    std::vector<std::int8_t> nudges;

    /// The range is cut into equal cells, and a value is stored as the middle of its cell.
    [[nodiscard]] float step() const { return format::step_from(stored_step()); }
    /// Rounded up, so that the cells cover the range.
    [[nodiscard]] std::uint16_t stored_step() const {
        return static_cast<std::uint16_t>(
            (std::bit_cast<std::uint32_t>((high - low) / static_cast<float>(1 << width)) + 0xFFFFU) >> 16U);
    }
    [[nodiscard]] float minimum() const { return low + (width == constant_width ? high - low : step()) / 2; }
    [[nodiscard]] std::uint32_t number(std::size_t frame) const {
        const float cell = step() > 0.0F ? (value(frame) - low) / step() : 0.0F;
        const int last = (1 << width) - 1;
        return static_cast<std::uint32_t>(
            std::clamp(std::min(static_cast<int>(cell), last) + (nudges.empty() ? 0 : nudges[frame]), 0, last));
    }

    [[nodiscard]] float value(std::size_t frame) const { return values[values.size() == 1 ? 0 : frame]; }
    /// Returns the value at a frame as the runtime will decode it.
    [[nodiscard]] float decoded(std::size_t frame) const {
        if (width == rest_width || width == float_width) {
            return width == rest_width ? rest : value(frame);
        }
        return minimum() + step() * static_cast<float>(number(frame));
    }
};

/// A clip as curves: nine for each joint of its rig.
struct ClipCurves {
    std::size_t frame_count = 1;
    std::vector<Curve> curves;

    /// Starts a joint's curves from its baked frames: one for each of the clip's, or a single one.
    void add_joint(std::span<const Transform> frames, const Transform& rest);

    /// Returns a clip of only these frames, which decode as they do here.
    [[nodiscard]] ClipCurves at_frames(std::span<const std::size_t> frames) const;

    [[nodiscard]] Transform exact(std::size_t joint, std::size_t frame) const;
    [[nodiscard]] Transform decoded(std::size_t joint, std::size_t frame) const;
};

} // namespace kiln::pipeline
