#pragma once

// Four numbers to an instruction. Each is rounded as it would be alone, so results do not depend on the CPU.

#include <array>
#include <cmath>
#include <cstdint>

namespace kiln::pipeline {

using Four = float __attribute__((vector_size(16)));
using FourWholes = std::int32_t __attribute__((vector_size(16)));

[[nodiscard]] inline float sum_of(Four values) {
    return (values[0] + values[1]) + (values[2] + values[3]);
}

[[nodiscard]] inline Four least_of(Four left, Four right) {
    return left < right ? left : right;
}

[[nodiscard]] inline Four most_of(Four left, Four right) {
    return left > right ? left : right;
}

[[nodiscard]] inline Four clamped(Four values, float least, float most) {
    return least_of(most_of(values, Four{} + least), Four{} + most);
}

[[nodiscard]] inline Four square_root(Four values) {
    return Four{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]), std::sqrt(values[3])};
}

[[nodiscard]] inline std::array<Four, 4> transposed(const std::array<Four, 4>& rows) {
    const Four ab_low = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    const Four ab_high = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    const Four cd_low = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    const Four cd_high = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5), __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
            __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
            __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
}

/// Towards zero.
[[nodiscard]] inline Four truncated(Four values) {
    return __builtin_convertvector(__builtin_convertvector(values, FourWholes), Four);
}

} // namespace kiln::pipeline
