#include "kiln/sampling.hpp"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "base/preconditions.hpp"
#include "format/components.hpp"
#include "kernels.hpp"

namespace kiln {
namespace {

FramePair keys_around(std::span<const float> times, double position) {
    // A time in seconds that is meant for a step may fall a rounding short of it.
    constexpr double rounding = 2.5e-7;
    const double latest = position * (1 + rounding);
    // A binary search without branches, which a crowd's times would defeat.
    std::size_t before = 0;
    for (std::size_t count = times.size(); count > 1; count -= count / 2) {
        before += count / 2 * static_cast<std::size_t>(times[before + count / 2] <= latest);
    }
    const auto next = times.begin() + static_cast<std::ptrdiff_t>(before + 1);
    if (next == times.end()) {
        return {before, before, 0.0F};
    }
    return {before, before + 1, static_cast<float>(std::max(position - times[before], 0.0) / (*next - times[before]))};
}

/// `times` is empty if there is a key at each frame.
FramePair keys_at(const Clip& clip, std::span<const float> times, float seconds) {
    const std::size_t last = clip.frame_count() - 1;
    // In this form a time that is not a number is the start.
    const double position =
        seconds > 0.0F ? std::min(double{seconds} * clip.frame_rate, static_cast<double>(last)) : 0.0;
    if (!times.empty()) {
        return keys_around(times, position);
    }
    const auto frame = static_cast<std::size_t>(static_cast<std::int64_t>(position));
    return {frame, std::min(frame + 1, last), static_cast<float>(position - static_cast<double>(frame))};
}

} // namespace

FramePair frames_at(const Clip& clip, float seconds) {
    return keys_at(clip, clip.key_times, seconds);
}

std::size_t sample_scratch_size(std::size_t joint_count) {
    // Each component in two frames, and room to align them.
    return 2 * format::target_count(joint_count) + 16;
}

void sample_clip(const Clip& clip, float seconds, std::span<float> scratch, std::span<Transform> pose) {
    if (KILN_EXPECTS(pose.size() >= clip.joint_count) &&
        KILN_EXPECTS(scratch.size() >= sample_scratch_size(clip.joint_count))) {
        best_kernels().sample(clip, frames_at(clip, seconds), scratch, pose.first(clip.joint_count));
    }
}

void sample_curves(const Clip& clip, float seconds, std::span<float> values) {
    const FloatCurves& curves = clip.curves;
    if (!KILN_EXPECTS(values.size() >= curves.set_count)) {
        return;
    }
    std::fill_n(values.begin(), curves.set_count, std::numeric_limits<float>::quiet_NaN());
    const FramePair frames = keys_at(clip, {}, seconds);
    for (const CurveTrack& track : curves.tracks) {
        const FramePair keys = track.key_count == 1 ? FramePair()
                               : track.first_time == CurveTrack::no_times
                                   ? frames
                                   : keys_at(clip, curves.times.subspan(track.first_time, track.key_count), seconds);
        const float before = curves.values[track.first_value + keys.before];
        const float after = curves.values[track.first_value + keys.after];
        values[track.curve] = track.minimum + track.step * (before + (after - before) * keys.share);
    }
}

Transform sample_travel(const Clip& clip, float seconds) {
    if (clip.travel.empty()) {
        return {};
    }
    const auto at = [&clip](std::size_t frame) {
        const glm::vec4& step = clip.travel[frame];
        return Transform{{step.x, 0.0F, step.y}, glm::quat(step.w, 0.0F, step.z, 0.0F)};
    };
    const FramePair frames = frames_at(clip, seconds);
    return format::interpolate(at(frames.before), at(frames.after), frames.share);
}

} // namespace kiln
