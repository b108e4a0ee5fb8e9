#pragma once

#include <cstdint>
#include <vector>

#include "import/fbx/records.hpp"

namespace kiln::pipeline::fbx {

enum class Interpolation : std::uint8_t { Hold, HoldNext, Linear, Cubic };

/// A `HoldNext` key has its own value for only an instant. It keeps it for this many seconds, so that a clip has that
/// value at the key's frame.
inline constexpr double hold_next_delay = 1e-3;

/// The tangent on one side of a key. Its weight is the share of the time to the neighbouring key that its handle spans.
struct Tangent {
    float slope = 0.0F;
    float weight = 1.0F / 3.0F;
};

struct Key {
    double seconds = 0.0;
    float value = 0.0F;
    /// Up to the next key.
    Interpolation interpolation = Interpolation::Linear;
    Tangent before;
    Tangent after;
};

/// What a curve does before its first key, or after its last.
struct Extrapolation {
    /// By the format's letters.
    enum class Mode : char { Hold = 'C', Repeat = 'R', Mirror = 'M', KeepSlope = 'K', Accumulate = 'A' };

    Mode mode = Mode::Hold;
    /// Below zero for ever.
    double repetitions = -1.0;
};

struct Curve {
    /// In order of time.
    std::vector<Key> keys;
    Extrapolation before;
    Extrapolation after;

    /// There must be a key at least.
    [[nodiscard]] double evaluate(double seconds) const;
    [[nodiscard]] bool is_constant() const;
    /// Appends the times at which the value jumps.
    void list_steps(std::vector<double>& seconds) const;
};

/// Reads an `AnimationCurve` of FBX 7. `packed_as_integers` says that its floats are written as their bits.
[[nodiscard]] Curve read_curve(Record record, double ticks_per_second, bool packed_as_integers);

/// Reads a `Channel` of an FBX 6 take.
[[nodiscard]] Curve read_old_curve(Record channel, double ticks_per_second);

} // namespace kiln::pipeline::fbx
