#include "kiln/sampling.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "format/components.hpp"

namespace kiln {
namespace {

using format::components_per_joint;
using format::group_size;

void write_still_components(const Clip& clip, std::span<float> components) {
    for (std::size_t joint = 0; joint < clip.rest_pose.size(); ++joint) {
        const auto rest = format::to_components(clip.rest_pose[joint]);
        std::copy(rest.begin(), rest.end(), &components[joint * components_per_joint]);
    }
    for (std::size_t index = 0; index < clip.data.constant_targets.size(); ++index) {
        components[clip.data.constant_targets[index]] = clip.data.constant_values[index];
    }
}

void write_moving_components(const ClipData& data, std::size_t frame, std::span<float> components) {
    const std::size_t frame_size = std::accumulate(data.group_widths.begin(), data.group_widths.end(), std::size_t{0});
    const std::uint8_t* bits = data.packed_frames.data() + frame * frame_size;
    for (std::size_t group = 0; group < data.group_widths.size(); ++group) {
        const unsigned width = data.group_widths[group];
        const std::size_t end = std::min(data.packed_targets.size(), (group + 1) * group_size);
        for (std::size_t index = group * group_size, bit = 0; index < end; ++index, bit += width) {
            std::uint32_t word = 0;
            std::memcpy(&word, bits + bit / 8, sizeof word);
            const auto number = static_cast<float>(word >> (bit % 8) & ((1U << width) - 1));
            components[data.packed_targets[index]] = data.packed_minimums[index] + data.packed_steps[index] * number;
        }
        bits += width;
    }
    for (std::size_t index = 0; index < data.float_targets.size(); ++index) {
        components[data.float_targets[index]] = data.float_frames[frame * data.float_targets.size() + index];
    }
}

} // namespace

std::size_t sample_scratch_size(std::size_t joint_count) {
    return 2 * joint_count * components_per_joint;
}

void sample_clip(const Clip& clip, float seconds, std::span<float> scratch, std::span<Transform> pose) {
    const std::size_t last = clip.frame_count() - 1;
    // In this form a time that is not a number is the start.
    const double position =
        seconds > 0.0F ? std::min(double{seconds} * clip.frame_rate, static_cast<double>(last)) : 0.0;
    const auto frame = static_cast<std::size_t>(position);
    const auto share = static_cast<float>(position - static_cast<double>(frame));

    const std::size_t count = clip.rest_pose.size() * components_per_joint;
    const std::span<float> before = scratch.first(count);
    const std::span<float> after = scratch.subspan(count, count);
    write_still_components(clip, before);
    std::copy(before.begin(), before.end(), after.begin());
    write_moving_components(clip.data, frame, before);
    write_moving_components(clip.data, std::min(frame + 1, last), after);

    for (std::size_t joint = 0; joint < clip.rest_pose.size(); ++joint) {
        pose[joint] = format::interpolate(format::from_components(&before[joint * components_per_joint]),
                                          format::from_components(&after[joint * components_per_joint]), share);
    }
}

} // namespace kiln
