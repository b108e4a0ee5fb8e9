#pragma once

// The operations of lanes.hpp in AVX2. Functions are marked for it one by one: with a flag for the whole file, the
// linker could take its copy of a shared inline function for every CPU. MSVC needs no mark.

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) || defined(__clang__)
#define KILN_LANES __attribute__((target("avx2,fma")))
#define KILN_LANES_INLINE __attribute__((target("avx2,fma"), always_inline)) inline
#else
#define KILN_LANES
#define KILN_LANES_INLINE __forceinline
#endif

namespace kiln::lanes {

// clang-format off
#if defined(__GNUC__) || defined(__clang__)
/// As __m256, whose attributes a template would drop.
using Lanes = float __attribute__((vector_size(32)));
#else
using Lanes = __m256;
KILN_LANES_INLINE Lanes operator+(Lanes a, Lanes b) { return _mm256_add_ps(a, b); }
KILN_LANES_INLINE Lanes operator-(Lanes a, Lanes b) { return _mm256_sub_ps(a, b); }
KILN_LANES_INLINE Lanes operator*(Lanes a, Lanes b) { return _mm256_mul_ps(a, b); }
KILN_LANES_INLINE Lanes operator/(Lanes a, Lanes b) { return _mm256_div_ps(a, b); }
#endif

KILN_LANES_INLINE __m256i as_integers(Lanes bits) { return _mm256_castps_si256(bits); }
KILN_LANES_INLINE Lanes as_lanes(__m256i bits) { return _mm256_castsi256_ps(bits); }

KILN_LANES_INLINE Lanes all(float value) { return _mm256_set1_ps(value); }
KILN_LANES_INLINE Lanes load(const void* from) { return _mm256_loadu_ps(static_cast<const float*>(from)); }
KILN_LANES_INLINE Lanes both_halves(const void* four) { return _mm256_broadcast_ps(static_cast<const __m128*>(four)); }
KILN_LANES_INLINE Lanes load_halves(const float* low, const float* high) { return _mm256_loadu2_m128(high, low); }
KILN_LANES_INLINE void store(void* to, Lanes value) { _mm256_storeu_ps(static_cast<float*>(to), value); }
KILN_LANES_INLINE void store_low(float* to, Lanes value) { _mm_storeu_ps(to, _mm256_castps256_ps128(value)); }
KILN_LANES_INLINE void store_high(float* to, Lanes value) { _mm_storeu_ps(to, _mm256_extractf128_ps(value, 1)); }

template <int Pair>
KILN_LANES_INLINE void store_pair(float* to, Lanes value) {
    const __m128 half = Pair < 2 ? _mm256_castps256_ps128(value) : _mm256_extractf128_ps(value, 1);
    Pair % 2 == 0 ? _mm_storel_pi(reinterpret_cast<__m64*>(to), half) : _mm_storeh_pi(reinterpret_cast<__m64*>(to), half);
}

KILN_LANES_INLINE Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return _mm256_fmadd_ps(a, b, c); }
KILN_LANES_INLINE Lanes negated_multiply_add(Lanes a, Lanes b, Lanes c) { return _mm256_fnmadd_ps(a, b, c); }
KILN_LANES_INLINE Lanes least_of(Lanes a, Lanes b) { return _mm256_min_ps(a, b); }
KILN_LANES_INLINE Lanes most_of(Lanes a, Lanes b) { return _mm256_max_ps(a, b); }
KILN_LANES_INLINE Lanes square_root(Lanes value) { return _mm256_sqrt_ps(value); }

KILN_LANES_INLINE Lanes inverse_root(Lanes value) {
    const Lanes guess = _mm256_rsqrt_ps(value);
    return guess * multiply_add(value * guess, guess * all(-0.5F), all(1.5F));
}

KILN_LANES_INLINE Lanes is_less(Lanes a, Lanes b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
KILN_LANES_INLINE Lanes is_at_least(Lanes a, Lanes b) { return _mm256_cmp_ps(a, b, _CMP_GE_OQ); }
KILN_LANES_INLINE Lanes is_unequal(Lanes a, Lanes b) { return _mm256_cmp_ps(a, b, _CMP_NEQ_UQ); }
KILN_LANES_INLINE Lanes select(Lanes mask, Lanes yes, Lanes no) { return _mm256_blendv_ps(no, yes, mask); }
KILN_LANES_INLINE unsigned bit_set_of(Lanes mask) { return static_cast<unsigned>(_mm256_movemask_ps(mask)); }

KILN_LANES_INLINE Lanes bit_and(Lanes a, Lanes b) { return _mm256_and_ps(a, b); }
KILN_LANES_INLINE Lanes bit_or(Lanes a, Lanes b) { return _mm256_or_ps(a, b); }
KILN_LANES_INLINE Lanes bit_xor(Lanes a, Lanes b) { return _mm256_xor_ps(a, b); }
KILN_LANES_INLINE bool has_no_bits(Lanes a) { return _mm256_testz_si256(as_integers(a), as_integers(a)) != 0; }

template <int A, int B, int C, int D>
KILN_LANES_INLINE Lanes shuffle(Lanes a, Lanes b) { return _mm256_shuffle_ps(a, b, A | B << 2 | C << 4 | D << 6); }
KILN_LANES_INLINE Lanes interleave_low(Lanes a, Lanes b) { return _mm256_unpacklo_ps(a, b); }
KILN_LANES_INLINE Lanes interleave_high(Lanes a, Lanes b) { return _mm256_unpackhi_ps(a, b); }
template <int Half>
KILN_LANES_INLINE Lanes side_by_side(Lanes a, Lanes b) { return _mm256_permute2f128_ps(a, b, Half == 0 ? 0x20 : 0x31); }
template <int Set>
KILN_LANES_INLINE Lanes replace(Lanes a, Lanes b) { return _mm256_blend_ps(a, b, Set); }
template <int... Places>
KILN_LANES_INLINE Lanes pick(Lanes a) { return _mm256_permutevar8x32_ps(a, _mm256_setr_epi32(Places...)); }
KILN_LANES_INLINE Lanes pick_in_halves(Lanes a, Lanes places) { return _mm256_permutevar_ps(a, as_integers(places)); }
KILN_LANES_INLINE Lanes pick_bytes(Lanes a, Lanes places) {
    return as_lanes(_mm256_shuffle_epi8(as_integers(a), as_integers(places)));
}

KILN_LANES_INLINE Lanes all_words(std::uint32_t word) { return as_lanes(_mm256_set1_epi32(static_cast<int>(word))); }
KILN_LANES_INLINE Lanes to_floats(Lanes words) { return _mm256_cvtepi32_ps(as_integers(words)); }
KILN_LANES_INLINE Lanes add_words(Lanes a, Lanes b) { return as_lanes(_mm256_add_epi32(as_integers(a), as_integers(b))); }
template <int Bits>
KILN_LANES_INLINE Lanes shift_left(Lanes words) { return as_lanes(_mm256_slli_epi32(as_integers(words), Bits)); }
template <int Bits>
KILN_LANES_INLINE Lanes shift_right(Lanes words) { return as_lanes(_mm256_srli_epi32(as_integers(words), Bits)); }
KILN_LANES_INLINE Lanes shift_right(Lanes words, Lanes bits) {
    return as_lanes(_mm256_srlv_epi32(as_integers(words), as_integers(bits)));
}
// clang-format on

template <int Size>
KILN_LANES_INLINE Lanes load_words(const void* numbers) {
    const auto* from = static_cast<const __m128i*>(numbers);
    return as_lanes(Size == 1 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(from))
                              : _mm256_cvtepu16_epi32(_mm_loadu_si128(from)));
}

KILN_LANES_INLINE Lanes most_of_unsigned(Lanes a, Lanes b, std::size_t size) {
    return as_lanes(size == 4   ? _mm256_max_epu32(as_integers(a), as_integers(b))
                    : size == 2 ? _mm256_max_epu16(as_integers(a), as_integers(b))
                                : _mm256_max_epu8(as_integers(a), as_integers(b)));
}

} // namespace kiln::lanes
