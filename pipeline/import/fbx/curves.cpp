#include "import/fbx/curves.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline::fbx {
namespace {

/// A frame this near a key is at it. Rounding must not put a frame on the wrong side of a step.
constexpr double same_time = 1e-7;

double bezier(double a, double b, double c, double d, double along) {
    const double rest = 1.0 - along;
    return rest * rest * (rest * a + 3.0 * along * b) + along * along * (3.0 * rest * c + along * d);
}

double cubic_between(const Key& from, const Key& to, double share) {
    // With weights of a third, time runs evenly along the curve. With others, the place is found by halving.
    double along = share;
    if (from.after.weight != Tangent().weight || to.before.weight != Tangent().weight) {
        along = 0.5;
        constexpr int halvings = 32;
        double step = 0.5;
        for (int round = 0; round < halvings; ++round) {
            step /= 2;
            along += bezier(0.0, from.after.weight, 1.0 - to.before.weight, 1.0, along) < share ? step : -step;
        }
    }
    const double span = to.seconds - from.seconds;
    return bezier(from.value, from.value + from.after.slope * from.after.weight * span,
                  to.value - to.before.slope * to.before.weight * span, to.value, along);
}

/// The first key after `seconds`, or the end; never the very first.
std::vector<Key>::const_iterator key_after(const std::vector<Key>& keys, double seconds) {
    const auto is_reached = [seconds](const Key& key) { return key.seconds <= seconds + same_time; };
    // Baked keys are evenly spaced, so the place can be guessed.
    const double share = (seconds + same_time - keys.front().seconds) / (keys.back().seconds - keys.front().seconds);
    if (share >= 0.0 && share < 1.0) {
        const auto guess = keys.begin() + 1 + static_cast<std::ptrdiff_t>(share * static_cast<double>(keys.size() - 1));
        if (guess != keys.end() && is_reached(*(guess - 1)) && !is_reached(*guess)) {
            return guess;
        }
    }
    return std::partition_point(keys.begin() + 1, keys.end(), is_reached);
}

double between_keys(const std::vector<Key>& keys, double seconds) {
    const auto next = key_after(keys, seconds);
    const Key& from = *(next - 1);
    if (next == keys.end() || seconds <= from.seconds + same_time) {
        return from.value;
    }
    const double share = (seconds - from.seconds) / (next->seconds - from.seconds);
    switch (from.interpolation) {
        case Interpolation::Hold:
            return from.value;
        case Interpolation::HoldNext:
            return seconds < from.seconds + hold_next_delay ? from.value : next->value;
        case Interpolation::Linear:
            return from.value + (double{next->value} - from.value) * share;
        case Interpolation::Cubic:
            break;
    }
    return cubic_between(from, *next, share);
}

/// `near` is the key at the end that `seconds` lies beyond, and `far` the one at the other end.
double beyond_keys(const std::vector<Key>& keys, const Extrapolation& rule, const Key& near, const Key& far,
                   float slope, double seconds) {
    using Mode = Extrapolation::Mode;
    if (rule.mode == Mode::KeepSlope) {
        return near.value + slope * (seconds - near.seconds);
    }
    const double length = near.seconds - far.seconds;
    const bool repeats = rule.mode == Mode::Repeat || rule.mode == Mode::Mirror || rule.mode == Mode::Accumulate;
    if (!repeats || rule.repetitions == 0.0 || std::abs(length) < same_time) {
        return near.value;
    }
    double rounds = (seconds - near.seconds) / length;
    double done = std::floor(rounds + same_time);
    if (rule.repetitions > 0.0 && done >= rule.repetitions) {
        rounds = rule.repetitions;
        done = rounds - 1.0;
    }
    const bool backwards = rule.mode == Mode::Mirror && std::fmod(done, 2.0) == 0.0;
    const double value = between_keys(keys, far.seconds + length * (backwards ? 1.0 - (rounds - done) : rounds - done));
    return rule.mode == Mode::Accumulate ? value + (done + 1.0) * (double{near.value} - far.value) : value;
}

} // namespace

double Curve::evaluate(double seconds) const {
    if (seconds < keys.front().seconds - same_time) {
        return beyond_keys(keys, before, keys.front(), keys.back(), keys.front().after.slope, seconds);
    }
    if (seconds > keys.back().seconds + same_time) {
        return beyond_keys(keys, after, keys.back(), keys.front(), keys.back().before.slope, seconds);
    }
    return between_keys(keys, seconds);
}

void Curve::list_steps(std::vector<double>& seconds) const {
    for (std::size_t next = 1; next < keys.size(); ++next) {
        const Key& key = keys[next - 1];
        const bool jumps = key.interpolation == Interpolation::Hold || key.interpolation == Interpolation::HoldNext ||
                           key.seconds == keys[next].seconds;
        if (jumps && key.value != keys[next].value) {
            seconds.push_back(key.interpolation == Interpolation::HoldNext ? key.seconds + hold_next_delay
                                                                           : keys[next].seconds);
        }
    }
}

bool Curve::is_constant() const {
    return std::all_of(keys.begin(), keys.end(), [this](const Key& key) {
        return key.value == keys[0].value && key.before.slope == 0.0F && key.after.slope == 0.0F;
    });
}

} // namespace kiln::pipeline::fbx
