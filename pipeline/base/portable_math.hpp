#pragma once

// The C library picks its sin, pow and the like by CPU, and their last bits differ between the choices. These use
// only arithmetic and square roots, whose results IEEE 754 fixes, so cooked bytes are the same everywhere.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace kiln::pipeline::portable {

inline constexpr double pi = 3.14159265358979323846;

struct SineCosine {
    double sine = 0.0;
    double cosine = 1.0;
};

/// Exact at multiples of 90 degrees.
[[nodiscard]] SineCosine sine_cosine(double degrees);

/// The angle of (x, y) in degrees, from -180 to 180.
[[nodiscard]] double angle_of(double x, double y);

/// Returns the natural logarithm of a value above zero.
[[nodiscard]] double logarithm(double value);

/// `base` must be above zero.
[[nodiscard]] double power(double base, double exponent);

/// The light that an sRGB code from 0 to 255 stands for.
[[nodiscard]] float from_srgb(double code);

/// Returns the sRGB value of a linear one. Both run from 0 to 1.
[[nodiscard]] double to_srgb(double linear);

/// For a value above -0.5. Unlike std::lround it is one instruction, which matters for each texel.
[[nodiscard]] inline int nearest_whole(float value) {
    return static_cast<int>(value + 0.5F); // NOLINT(bugprone-incorrect-roundings)
}

/// Returns the binary logarithm within 0.09.
[[nodiscard]] inline float rough_log2(float value) {
    return static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-23F - 127.0F;
}

/// Returns the arc cosine in radians, within 0.0001. That is close enough for a weight.
[[nodiscard]] inline float rough_arc_cosine(float cosine) {
    // Abramowitz and Stegun, 4.4.45.
    const float x = std::min(std::abs(cosine), 1.0F);
    const float angle = std::sqrt(1.0F - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - 0.0187293F * x)));
    // With no branch, which right angles would send either way at random.
    return std::abs(static_cast<float>(cosine < 0.0F) * static_cast<float>(pi) - angle);
}

} // namespace kiln::pipeline::portable
