#include "cook/animation/key_reduction.hpp"

#include <cmath>
#include <numeric>

#include "cook/animation/error_meter.hpp"
#include "cook/animation/widths.hpp"

namespace kiln::pipeline {
namespace {

class KeyReducer {
public:
    KeyReducer(const ClipCurves& clip, std::span<const double> times, std::span<const glm::dvec4> travel,
               const Rig& rig)
        : clip_(clip), times_(times), travel_(travel), meter_(rig) {}

    /// Goes from each kept key as far as the stored values stay within the tolerance of all the keys on the way.
    /// `error` is that of the clip with all its keys.
    ReducedClip reduce(float tolerance, float error) {
        // This keeps the time in step with the keys.
        constexpr std::size_t longest_span = 16;
        constexpr std::size_t most_misses = 2;
        std::vector<std::size_t> keys = {0};
        for (std::size_t from = 0; from + 1 < times_.size(); from = keys.back()) {
            keys.push_back(from + 1);
            float span_error = 0.0F;
            for (std::size_t to = from + 2;
                 to < times_.size() && to <= from + longest_span && to <= keys.back() + most_misses && !is_step(to - 1);
                 ++to) {
                if (const float own = error_between(from, to, tolerance); own <= tolerance) {
                    keys.back() = to;
                    span_error = own;
                }
            }
            error = std::max(error, span_error);
        }
        return {clip_.at_frames(keys), keys, error};
    }

private:
    [[nodiscard]] bool is_step(std::size_t key) const {
        return times_[key] == times_[key - 1] || times_[key] == times_[key + 1];
    }

    /// Measures what leaving out the keys between two would do. It stops once that is past `tolerance`.
    float error_between(std::size_t from, std::size_t to, float tolerance) {
        constexpr std::size_t samples_per_key = 2;
        float worst = 0.0F;
        for (std::size_t sample = 1; sample < (to - from) * samples_per_key && worst <= tolerance; ++sample) {
            const std::size_t key = from + sample / samples_per_key;
            const double part = static_cast<double>(sample % samples_per_key) / samples_per_key;
            const double share =
                (std::lerp(times_[key], times_[key + 1], part) - times_[from]) / (times_[to] - times_[from]);
            const auto exact = [&](std::size_t joint) {
                return format::interpolate(clip_.exact(joint, key), clip_.exact(joint, key + 1),
                                           static_cast<float>(part));
            };
            const auto stored = [&](std::size_t joint) {
                return format::interpolate(clip_.decoded(joint, from), clip_.decoded(joint, to),
                                           static_cast<float>(share));
            };
            float error = meter_.distance(exact, stored);
            if (!travel_.empty()) {
                // A turn is counted at one metre from the root.
                const glm::dvec4 off =
                    glm::mix(travel_[key], travel_[key + 1], part) - glm::mix(travel_[from], travel_[to], share);
                error += static_cast<float>(glm::length(glm::dvec2(off.x, off.y)) +
                                            2 * glm::length(glm::dvec2(off.z, off.w)));
            }
            worst = std::max(worst, error);
        }
        return worst;
    }

    const ClipCurves& clip_;
    std::span<const double> times_;
    std::span<const glm::dvec4> travel_;
    PoseMeter meter_;
};

} // namespace

ReducedClip reduce_clip(ClipCurves clip, std::span<const double> times, std::span<const glm::dvec4> travel,
                        const Rig& rig, float tolerance) {
    const float error = choose_widths(clip, rig, tolerance);
    if (times.empty()) {
        std::vector<std::size_t> keys(clip.frame_count);
        std::iota(keys.begin(), keys.end(), 0);
        return {std::move(clip), std::move(keys), error};
    }
    return KeyReducer(clip, times, travel, rig).reduce(tolerance, error);
}

} // namespace kiln::pipeline
