#pragma once

// Eight floats at a time. Functions are marked for AVX2 one by one: with a flag for the whole file, the linker could
// take its copy of a shared inline function for every CPU.

#include <immintrin.h>

#include <array>

#define KILN_AVX2 __attribute__((target("avx2,fma")))
#define KILN_AVX2_INLINE __attribute__((target("avx2,fma"), always_inline)) inline

namespace kiln::avx2 {

/// As __m256, whose attributes a template would drop.
using Lanes = float __attribute__((vector_size(32)));
inline constexpr std::size_t lane_count = 8;

struct Lanes3 {
    Lanes x;
    Lanes y;
    Lanes z;
};

struct Lanes4 {
    Lanes x;
    Lanes y;
    Lanes z;
    Lanes w;
};

KILN_AVX2_INLINE Lanes all(float value) {
    return _mm256_set1_ps(value);
}

KILN_AVX2_INLINE Lanes multiply_add(Lanes a, Lanes b, Lanes c) {
    return _mm256_fmadd_ps(a, b, c);
}

KILN_AVX2_INLINE Lanes dot(const Lanes3& a, const Lanes3& b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
}

KILN_AVX2_INLINE Lanes both_halves(const float* four) {
    return _mm256_broadcast_ps(reinterpret_cast<const __m128*>(four));
}

/// With 0x20, the low halves of both. With 0x31, the high halves.
template <int Halves>
KILN_AVX2_INLINE Lanes3 side_by_side(const Lanes3& left, const Lanes3& right) {
    return {_mm256_permute2f128_ps(left.x, right.x, Halves), _mm256_permute2f128_ps(left.y, right.y, Halves),
            _mm256_permute2f128_ps(left.z, right.z, Halves)};
}

/// To about 22 bits.
KILN_AVX2_INLINE Lanes inverse_root(Lanes value) {
    const Lanes guess = _mm256_rsqrt_ps(value);
    return guess * multiply_add(value * guess, guess * all(-0.5F), all(1.5F));
}

/// Within each half: four vectors become their four components, or back.
KILN_AVX2_INLINE Lanes4 transposed(const Lanes4& rows) {
    const Lanes low_xy = _mm256_unpacklo_ps(rows.x, rows.y);
    const Lanes high_xy = _mm256_unpackhi_ps(rows.x, rows.y);
    const Lanes low_zw = _mm256_unpacklo_ps(rows.z, rows.w);
    const Lanes high_zw = _mm256_unpackhi_ps(rows.z, rows.w);
    return {_mm256_shuffle_ps(low_xy, low_zw, 0x44), _mm256_shuffle_ps(low_xy, low_zw, 0xEE),
            _mm256_shuffle_ps(high_xy, high_zw, 0x44), _mm256_shuffle_ps(high_xy, high_zw, 0xEE)};
}

/// The components of eight runs of four floats that start `stride` floats apart.
KILN_AVX2_INLINE Lanes4 load_rows(const float* first, std::size_t stride) {
    return transposed({_mm256_loadu2_m128(first + 4 * stride, first),
                       _mm256_loadu2_m128(first + 5 * stride, first + stride),
                       _mm256_loadu2_m128(first + 6 * stride, first + 2 * stride),
                       _mm256_loadu2_m128(first + 7 * stride, first + 3 * stride)});
}

} // namespace kiln::avx2
