#pragma once

// Four numbers to an instruction. Each is rounded as it would be alone, so results do not depend on the CPU.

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

/// Towards zero.
[[nodiscard]] inline Four truncated(Four values) {
    return __builtin_convertvector(__builtin_convertvector(values, FourWholes), Four);
}

} // namespace kiln::pipeline
