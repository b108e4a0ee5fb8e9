#include "cook/animation/float_curves.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline {
namespace {

constexpr double most_steps = 65535.0;

/// Goes from each kept key as far as one straight line stays within `allowed` of all the keys on the way. The slopes
/// that do so are an interval that only narrows, so the time is in step with the keys.
std::vector<CurveKey> fewest_keys(std::span<const CurveKey> keys, double allowed) {
    constexpr double steepest = std::numeric_limits<double>::infinity();
    std::vector<CurveKey> kept = {keys.front()};
    double low = -steepest;
    double high = steepest;
    for (std::size_t index = 1; index < keys.size(); ++index) {
        const CurveKey& key = keys[index];
        if (key.frame == keys[index - 1].frame) {
            kept.insert(kept.end(), kept.back().frame == key.frame ? 0 : 1, keys[index - 1]);
            kept.push_back(key);
            low = -steepest;
            high = steepest;
            continue;
        }
        const auto slope_to = [&](double value) {
            return (value - kept.back().value) / (key.frame - kept.back().frame);
        };
        if (slope_to(key.value) < low || slope_to(key.value) > high) {
            kept.push_back(keys[index - 1]);
            low = -steepest;
            high = steepest;
        }
        // A value that is held stays exact, so that a closed mouth is closed.
        const bool is_held =
            key.value == keys[index - 1].value || (index + 1 < keys.size() && key.value == keys[index + 1].value);
        low = std::max(low, slope_to(key.value - (is_held ? 0.0 : allowed)));
        high = std::min(high, slope_to(key.value + (is_held ? 0.0 : allowed)));
    }
    if (kept.back().value != keys.back().value) {
        kept.push_back(keys.back());
    }
    return kept;
}

double largest_difference(const SourceCurve& exact, const SourceCurve& stored) {
    double largest = 0.0;
    for (const CurveKey& key : exact.keys) {
        largest = std::max(largest, std::abs(stored.at(key.frame) - exact.at(key.frame)));
    }
    return largest;
}

} // namespace

void pack_float_curve(const SourceCurve& curve, std::uint32_t number, std::size_t frame_count, double tolerance,
                      PackedCurves& packed) {
    const auto [lowest, highest] = std::ranges::minmax(curve.keys, {}, &CurveKey::value);
    const double range = highest.value - lowest.value;
    const bool is_whole = range <= most_steps && std::ranges::all_of(curve.keys, [](const CurveKey& key) {
                              return key.value == std::round(key.value);
                          });
    // With a power of two, a range of 1 has an exact step.
    constexpr double steps = 32768.0;
    const double step = is_whole ? 1.0 : range / steps;
    const double allowed = is_whole ? 0.0 : std::max(tolerance * range - step / 2, 0.0);
    SourceCurve stored{.keys = fewest_keys(curve.keys, allowed)};
    const bool has_only_frames =
        curve.keys.size() == frame_count && curve.keys.back().frame + 1 == static_cast<double>(frame_count) &&
        std::ranges::all_of(curve.keys, [](const CurveKey& key) { return key.frame == std::round(key.frame); });
    // A key with a time takes three times the bytes.
    const bool is_even = stored.keys.size() == 1 || (has_only_frames && 3 * stored.keys.size() >= frame_count);
    stored.keys = is_even && stored.keys.size() > 1 ? curve.keys : stored.keys;
    packed.tracks.push_back({number, static_cast<std::uint32_t>(packed.values.size()),
                             static_cast<std::uint32_t>(stored.keys.size()),
                             is_even ? CurveTrack::no_times : static_cast<std::uint32_t>(packed.times.size()),
                             static_cast<float>(lowest.value) + 0.0F, static_cast<float>(step)});
    for (CurveKey& key : stored.keys) {
        packed.values.push_back(step > 0.0 ? static_cast<std::uint16_t>(std::lround((key.value - lowest.value) / step))
                                           : 0);
        key.value = lowest.value + step * packed.values.back();
        packed.times.insert(packed.times.end(), is_even ? 0 : 1, static_cast<float>(key.frame));
    }
    if (range > 0.0) {
        packed.error = std::max(packed.error, static_cast<float>(largest_difference(curve, stored) / range));
    }
}

} // namespace kiln::pipeline
