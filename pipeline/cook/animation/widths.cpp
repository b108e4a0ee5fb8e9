#include "cook/animation/widths.hpp"

#include <cmath>

#include "cook/animation/error_meter.hpp"

namespace kiln::pipeline {
namespace {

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

/// Lets every curve move the model equally far, and lowers that distance until all together are within the tolerance.
bool spread_error_evenly(ClipCurves& clip, ErrorMeter& meter, float tolerance) {
    constexpr int attempts = 36;
    constexpr float shrink = 0.8F;
    const std::vector<float> gains = meter.gains();
    float allowed = tolerance;
    for (int attempt = 0; attempt <= attempts; ++attempt, allowed *= shrink) {
        for (std::size_t index = 0; index < clip.curves.size(); ++index) {
            const float gain = std::max(gains[index], std::numeric_limits<float>::min());
            clip.curves[index].width = width_within(clip.curves[index], attempt == attempts ? 0.0F : allowed / gain);
        }
        if (meter.accept_all(tolerance)) {
            return true;
        }
    }
    return false;
}

/// Takes single bits away wherever the tolerance still holds, from the ends of the limbs inwards.
void trim_bits(ClipCurves& clip, ErrorMeter& meter, float tolerance) {
    // Far more than a character needs. It keeps the time for a long chain of joints in step with its size.
    constexpr std::size_t work_per_curve_and_frame = 60;
    const std::size_t most_work = meter.work() + work_per_curve_and_frame * clip.curves.size() * clip.frame_count;
    std::vector<bool> settled(clip.curves.size());
    for (bool trimmed = true; trimmed;) {
        trimmed = false;
        for (std::size_t index = clip.curves.size(); index-- > 0 && meter.work() < most_work;) {
            Curve& curve = clip.curves[index];
            if (curve.width > constant_width && !settled[index]) {
                --curve.width;
                settled[index] = !meter.accept_joint(index / format::components_per_joint, tolerance);
                curve.width += settled[index] ? 1 : 0;
                trimmed = trimmed || !settled[index];
            }
        }
    }
}

} // namespace

float choose_widths(ClipCurves& clip, const Rig& rig, float tolerance) {
    // Widths are chosen at the frames. Between them the error is seldom larger; if it is, they are chosen again.
    ErrorMeter meter(rig, clip);
    float error = 0.0F;
    for (const float share : {0.99F, 0.93F, 0.75F, 0.4F, 0.1F, 0.0F}) {
        if (spread_error_evenly(clip, meter, tolerance * share) && share > 0.0F) {
            trim_bits(clip, meter, tolerance * share);
        }
        error = meter.worst_error();
        if (error <= tolerance) {
            break;
        }
    }
    return error;
}

} // namespace kiln::pipeline
