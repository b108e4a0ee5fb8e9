#pragma once

// `Lanes` is eight floats, in a low and a high half. The SIMD kernels are written in these operations, which each
// instruction set supplies. KILN_LANES marks a function that uses them.
//
//   all, load, both_halves, load_halves     one value; eight floats; four floats twice; four floats from each place
//   store, store_low, store_high            all, or one half
//   store_pair<N>                           the lanes 2N and 2N + 1
//   + - * /, multiply_add, negated_multiply_add, square_root
//   inverse_root                            to about 22 bits
//   least_of, most_of                       they give the second argument where either is not a number
//   is_less, is_at_least, is_unequal        masks for `select`; `bit_set_of` has a bit for each lane of one
//   bit_and, bit_or, bit_xor, has_no_bits
//   shuffle<A, B, C, D>(a, b)               in each half: a[A], a[B], b[C], b[D]
//   interleave_low, interleave_high         in each half: a[0], b[0], a[1], b[1]; or the same of the lanes 2 and 3
//   side_by_side<Half>(a, b)                that half of a, and then of b
//   replace<Set>(a, b)                      b in the lanes whose bits are set, and a in the others
//   pick<...>, pick_in_halves, pick_bytes   any eight lanes; lanes of each half by number; bytes of each half by number
//
// These take a lane's bits for an unsigned number, a word:
//
//   all_words, add_words, shift_left, shift_right, to_floats
//   load_words<Size>                        eight numbers of 1 or 2 bytes each
//   most_of_unsigned                        for numbers of 1, 2 or 4 bytes

#include "kernels/simd_kernels.hpp"
#include "vectors.hpp"

#ifdef KILN_AVX2_KERNELS
#include "kernels/lanes_avx2.hpp"
#else
#include "kernels/lanes_halves.hpp"
#endif

namespace kiln::lanes {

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

KILN_LANES_INLINE Lanes dot(const Lanes3& a, const Lanes3& b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
}

KILN_LANES_INLINE Lanes sign_of(Lanes value) {
    return bit_and(value, all(-0.0F));
}

/// One lane of each half, all over that half.
template <int Lane>
KILN_LANES_INLINE Lanes spread(Lanes values) {
    return shuffle<Lane, Lane, Lane, Lane>(values, values);
}

KILN_LANES_INLINE void store_halves(float* low, float* high, Lanes value) {
    store_low(low, value);
    store_high(high, value);
}

template <int Half>
KILN_LANES_INLINE Lanes3 side_by_side(const Lanes3& left, const Lanes3& right) {
    return {side_by_side<Half>(left.x, right.x), side_by_side<Half>(left.y, right.y),
            side_by_side<Half>(left.z, right.z)};
}

/// Within each half: four vectors become their four components, or back.
KILN_LANES_INLINE Lanes4 transposed(const Lanes4& rows) {
    const Lanes low_xy = interleave_low(rows.x, rows.y);
    const Lanes high_xy = interleave_high(rows.x, rows.y);
    const Lanes low_zw = interleave_low(rows.z, rows.w);
    const Lanes high_zw = interleave_high(rows.z, rows.w);
    return {shuffle<0, 1, 0, 1>(low_xy, low_zw), shuffle<2, 3, 2, 3>(low_xy, low_zw),
            shuffle<0, 1, 0, 1>(high_xy, high_zw), shuffle<2, 3, 2, 3>(high_xy, high_zw)};
}

/// The components of eight runs of four floats that start `stride` floats apart.
KILN_LANES_INLINE Lanes4 load_rows(const float* first, std::size_t stride) {
    return transposed({load_halves(first, first + 4 * stride), load_halves(first + stride, first + 5 * stride),
                       load_halves(first + 2 * stride, first + 6 * stride),
                       load_halves(first + 3 * stride, first + 7 * stride)});
}

} // namespace kiln::lanes
