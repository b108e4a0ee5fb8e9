#pragma once

// What the cooking steps do with vectors of four numbers.

#include <array>
#include <cmath>
#include <cstdint>

#include "vectors.hpp"

namespace kiln::pipeline {

using simd::Four;
using simd::FourWholes;
using simd::least_of;
using simd::most_of;
using simd::select;

[[nodiscard]] inline float sum_of(Four values) {
    return (values[0] + values[1]) + (values[2] + values[3]);
}

[[nodiscard]] inline Four clamped(Four values, float least, float most) {
    return least_of(most_of(values, Four{} + least), Four{} + most);
}

[[nodiscard]] inline Four square_root(Four values) {
    return Four{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]), std::sqrt(values[3])};
}

[[nodiscard]] inline std::array<Four, 4> transposed(const std::array<Four, 4>& rows) {
    const Four ab_low = simd::shuffle<0, 4, 1, 5>(rows[0], rows[1]);
    const Four ab_high = simd::shuffle<2, 6, 3, 7>(rows[0], rows[1]);
    const Four cd_low = simd::shuffle<0, 4, 1, 5>(rows[2], rows[3]);
    const Four cd_high = simd::shuffle<2, 6, 3, 7>(rows[2], rows[3]);
    return {simd::shuffle<0, 1, 4, 5>(ab_low, cd_low), simd::shuffle<2, 3, 6, 7>(ab_low, cd_low),
            simd::shuffle<0, 1, 4, 5>(ab_high, cd_high), simd::shuffle<2, 3, 6, 7>(ab_high, cd_high)};
}

/// Towards zero.
[[nodiscard]] inline Four truncated(Four values) {
    return simd::convert<Four>(simd::convert<FourWholes>(values));
}

} // namespace kiln::pipeline
