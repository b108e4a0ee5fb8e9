#include "cook/animation/widths.hpp"

#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "cook/animation/error_meter.hpp"

namespace kiln::pipeline {
namespace {

using format::components_per_joint;
using format::group_size;

constexpr float unmeasured = std::numeric_limits<float>::infinity();

/// The narrowest width at which the curve alone errs by no more than `allowed`, in its own units.
int width_within(const Curve& curve, float allowed) {
    // The rest saves only a few bytes over a constant, so it is not worth much error.
    constexpr float rest_share = 0.05F;
    if (std::max(curve.high - curve.rest, curve.rest - curve.low) <= allowed * rest_share) {
        return rest_width;
    }
    int width = constant_width;
    while (width < float_width && (curve.high - curve.low) / static_cast<float>(2 << width) > allowed) {
        ++width;
    }
    return width;
}

/// A bit more for a joint near the root leaves more of the tolerance to every limb under it. With errors that add up as
/// squares, the fewest bits in all come of giving each joint a share that falls with the root of how many those are.
std::vector<float> weighted_gains(const ErrorMeter& meter, const Rig& rig) {
    std::vector<float> gains = meter.gains();
    std::vector<float> limbs(rig.size());
    for (std::size_t joint = rig.size(); joint-- > 0;) {
        limbs[joint] = std::max(limbs[joint], 1.0F);
        if (rig.parents[joint] >= 0) {
            limbs[rig.parents[joint]] += limbs[joint];
        }
        for (float& gain : std::span(gains).subspan(joint * components_per_joint, components_per_joint)) {
            gain = std::max(gain * std::sqrt(limbs[joint]), std::numeric_limits<float>::min());
        }
    }
    return gains;
}

/// Lets every curve move the model by its share of one distance, and lowers that until all together are within the
/// tolerance.
bool spread_error(ClipCurves& clip, ErrorMeter& meter, std::span<const float> gains, float tolerance) {
    constexpr int attempts = 48;
    constexpr float shrink = 0.84F;
    float allowed = tolerance;
    for (int attempt = 0; attempt <= attempts; ++attempt, allowed *= shrink) {
        for (std::size_t index = 0; index < clip.curves.size(); ++index) {
            clip.curves[index].width =
                width_within(clip.curves[index], attempt == attempts ? 0.0F : allowed / gains[index]);
        }
        if (meter.accept_all(tolerance)) {
            return true;
        }
    }
    return false;
}

/// Takes single bits away wherever the tolerance still holds, first those that add the least error.
void trim_bits(ClipCurves& clip, ErrorMeter& meter, std::span<const float> gains, float tolerance) {
    const std::size_t most_work = meter.work() + ErrorMeter::most_work_for(clip);
    std::priority_queue<std::pair<float, std::size_t>> queue;
    const auto offer = [&](std::size_t index) {
        if (const Curve& curve = clip.curves[index]; curve.width > constant_width) {
            queue.emplace(-gains[index] * curve.step(), index);
        }
    };
    for (std::size_t index = 0; index < clip.curves.size(); ++index) {
        offer(index);
    }
    while (!queue.empty() && meter.work() < most_work) {
        const std::size_t index = queue.top().second;
        queue.pop();
        --clip.curves[index].width;
        if (meter.accept_joint(index / components_per_joint, tolerance)) {
            offer(index);
        } else {
            ++clip.curves[index].width;
        }
    }
}

/// The packed curves, widest first; of one width, first those that would gain most by another bit.
std::vector<std::size_t> by_width(const ClipCurves& clip, std::span<const float> gains) {
    std::vector<std::size_t> order(clip.curves.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t index) {
        return clip.curves[index].width <= constant_width || clip.curves[index].width == float_width;
    });
    const auto rank = [&](std::size_t index) {
        return std::make_tuple(clip.curves[index].width, gains[index] * clip.curves[index].step(), index);
    };
    std::sort(order.begin(), order.end(),
              [&](std::size_t left, std::size_t right) { return rank(left) > rank(right); });
    return order;
}

std::size_t stored_size(const ClipCurves& clip, std::span<const float> gains) {
    constexpr std::size_t group_tables = 1 + 8 * group_size;
    constexpr std::size_t constant_size = 6;
    const std::vector<std::size_t> order = by_width(clip, gains);
    std::size_t size = 0;
    for (std::size_t first = 0; first < order.size(); first += group_size) {
        size += group_tables + clip.frame_count * static_cast<std::size_t>(clip.curves[order[first]].width);
    }
    for (const Curve& curve : clip.curves) {
        size += curve.width == constant_width ? constant_size
                : curve.width == float_width  ? sizeof(float) * clip.frame_count
                                              : 0;
    }
    return size;
}

/// A group is as wide as its widest curve, so the others can have that width for nothing, which may spare bits
/// elsewhere.
void use_spare_bits(ClipCurves& clip, ErrorMeter& meter, std::span<const float> gains, float tolerance) {
    constexpr int rounds = 3;
    const auto widths = [&clip] {
        std::vector<int> all(clip.curves.size());
        std::transform(clip.curves.begin(), clip.curves.end(), all.begin(),
                       [](const Curve& curve) { return curve.width; });
        return all;
    };
    std::vector<int> best = widths();
    std::size_t best_size = stored_size(clip, gains);
    for (int round = 0; round < rounds; ++round) {
        const std::vector<std::size_t> order = by_width(clip, gains);
        // The curves that were widened keep their bits, or they would be the first to lose them again.
        std::vector<float> trim_gains(gains.begin(), gains.end());
        for (std::size_t place = 0; place < order.size(); ++place) {
            Curve& curve = clip.curves[order[place]];
            const int before = std::exchange(curve.width, clip.curves[order[place / group_size * group_size]].width);
            if (curve.width != before && !meter.accept_joint(order[place] / components_per_joint, tolerance)) {
                curve.width = before;
            }
            trim_gains[order[place]] *= curve.width != before ? 8.0F : 1.0F;
        }
        trim_bits(clip, meter, trim_gains, tolerance);
        if (const std::size_t size = stored_size(clip, gains); size < best_size) {
            best = widths();
            best_size = size;
        }
    }
    for (std::size_t index = 0; index < best.size(); ++index) {
        clip.curves[index].width = best[index];
    }
}

} // namespace

float choose_widths(ClipCurves& clip, const Rig& rig, float tolerance) {
    if (rig.size() == 0) {
        return 0.0F;
    }
    // Widths are chosen at the frames. Between them the error is seldom larger; if it is, they are chosen again.
    ErrorMeter meter(rig, clip);
    const std::vector<float> gains = weighted_gains(meter, rig);
    const auto search = [&](float within) {
        std::for_each(clip.curves.begin(), clip.curves.end(), [](Curve& curve) { curve.nudges.clear(); });
        if (spread_error(clip, meter, gains, within) && within > 0.0F) {
            trim_bits(clip, meter, gains, within);
            use_spare_bits(clip, meter, gains, within);
        }
    };
    // In a short clip the tables outweigh what nudging saves.
    constexpr std::size_t least_frames_to_nudge = 48;
    constexpr float nudged_share = 0.98F;
    float error = unmeasured;
    for (const float share : {1.45F, 1.15F, 0.995F, 0.96F, 0.9F, 0.75F, 0.4F, 0.1F, 0.0F}) {
        if (error <= tolerance || (share > 1.0F && clip.frame_count < least_frames_to_nudge)) {
            continue;
        }
        search(tolerance * share);
        error = share <= 1.0F || meter.nudge_frames(clip, tolerance * nudged_share) ? meter.worst_error() : unmeasured;
    }
    return error;
}

} // namespace kiln::pipeline
