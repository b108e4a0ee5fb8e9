#pragma once

// The operations of lanes.hpp on two vectors of four, in NEON or WebAssembly SIMD.

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#else
#include <arm_neon.h>
#endif

#include <array>
#include <bit>
#include <cstring>

#include "vectors.hpp"

#define KILN_LANES
#define KILN_LANES_INLINE KILN_ALWAYS_INLINE

namespace kiln::lanes {

using simd::Four;
using simd::FourUnsigned;
using simd::FourWholes;

struct Lanes {
    Four low;
    Four high;
};

// clang-format off
/// What the compiler's vectors have no operator for.
namespace half {

KILN_LANES_INLINE FourUnsigned words(Four bits) { return std::bit_cast<FourUnsigned>(bits); }
template <class Vector>
KILN_LANES_INLINE Four bits(Vector value) { return std::bit_cast<Four>(value); }
template <class Vector = Four>
KILN_LANES_INLINE Vector load(const void* from) {
    Vector value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

#ifdef __wasm_simd128__
KILN_LANES_INLINE v128_t any(Four value) { return std::bit_cast<v128_t>(value); }
KILN_LANES_INLINE Four multiply_add(Four a, Four b, Four c) { return a * b + c; }
KILN_LANES_INLINE Four square_root(Four value) { return bits(wasm_f32x4_sqrt(any(value))); }
KILN_LANES_INLINE Four pick_bytes(Four a, Four places) { return bits(wasm_i8x16_swizzle(any(a), any(places))); }
KILN_LANES_INLINE unsigned bit_set_of(Four mask) { return wasm_i32x4_bitmask(any(mask)); }
#else
KILN_LANES_INLINE Four multiply_add(Four a, Four b, Four c) { return vfmaq_f32(c, a, b); }
KILN_LANES_INLINE Four square_root(Four value) { return vsqrtq_f32(value); }
KILN_LANES_INLINE Four pick_bytes(Four a, Four places) {
    return bits(vqtbl1q_u8(std::bit_cast<uint8x16_t>(a), std::bit_cast<uint8x16_t>(places)));
}
KILN_LANES_INLINE unsigned bit_set_of(Four mask) { return vaddvq_u32(words(mask) & FourUnsigned{1, 2, 4, 8}); }
#endif

template <class Vector>
KILN_LANES_INLINE Four most_of(Four a, Four b) {
    const auto left = std::bit_cast<Vector>(a);
    const auto right = std::bit_cast<Vector>(b);
    return bits(left > right ? left : right);
}

} // namespace half

/// `work` takes the low halves of the arguments, and then their high halves. It may return any vector of 16 bytes.
template <class Work, class... Arguments>
KILN_LANES_INLINE Lanes each(Work work, Arguments... arguments) {
    return {half::bits(work(arguments.low...)), half::bits(work(arguments.high...))};
}

KILN_LANES_INLINE Lanes operator+(Lanes a, Lanes b) { return {a.low + b.low, a.high + b.high}; }
KILN_LANES_INLINE Lanes operator-(Lanes a, Lanes b) { return {a.low - b.low, a.high - b.high}; }
KILN_LANES_INLINE Lanes operator*(Lanes a, Lanes b) { return {a.low * b.low, a.high * b.high}; }
KILN_LANES_INLINE Lanes operator/(Lanes a, Lanes b) { return {a.low / b.low, a.high / b.high}; }

KILN_LANES_INLINE Lanes all(float value) { return {Four{value, value, value, value}, Four{value, value, value, value}}; }
KILN_LANES_INLINE Lanes load_halves(const float* low, const float* high) { return {half::load(low), half::load(high)}; }
KILN_LANES_INLINE Lanes load(const void* from) { return {half::load(from), half::load(static_cast<const char*>(from) + 16)}; }
KILN_LANES_INLINE Lanes both_halves(const void* four) { return {half::load(four), half::load(four)}; }
KILN_LANES_INLINE void store_low(float* to, Lanes value) { std::memcpy(to, &value.low, sizeof(Four)); }
KILN_LANES_INLINE void store_high(float* to, Lanes value) { std::memcpy(to, &value.high, sizeof(Four)); }
KILN_LANES_INLINE void store(void* to, Lanes value) {
    store_low(static_cast<float*>(to), value);
    store_high(static_cast<float*>(to) + 4, value);
}

template <int Pair>
KILN_LANES_INLINE void store_pair(float* to, Lanes value) {
    using Pairs = std::uint64_t __attribute__((vector_size(16)));
    const std::uint64_t pair = std::bit_cast<Pairs>(Pair < 2 ? value.low : value.high)[Pair % 2];
    std::memcpy(to, &pair, sizeof pair);
}

KILN_LANES_INLINE Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return each(half::multiply_add, a, b, c); }
KILN_LANES_INLINE Lanes negated_multiply_add(Lanes a, Lanes b, Lanes c) { return multiply_add({-a.low, -a.high}, b, c); }
KILN_LANES_INLINE Lanes least_of(Lanes a, Lanes b) { return {simd::least_of(a.low, b.low), simd::least_of(a.high, b.high)}; }
KILN_LANES_INLINE Lanes most_of(Lanes a, Lanes b) { return {simd::most_of(a.low, b.low), simd::most_of(a.high, b.high)}; }
KILN_LANES_INLINE Lanes square_root(Lanes value) { return each(half::square_root, value); }
KILN_LANES_INLINE Lanes inverse_root(Lanes value) { return all(1.0F) / square_root(value); }

KILN_LANES_INLINE Lanes is_less(Lanes a, Lanes b) { return each([](Four x, Four y) { return x < y; }, a, b); }
KILN_LANES_INLINE Lanes is_at_least(Lanes a, Lanes b) { return each([](Four x, Four y) { return x >= y; }, a, b); }
KILN_LANES_INLINE Lanes is_unequal(Lanes a, Lanes b) { return each([](Four x, Four y) { return x != y; }, a, b); }
KILN_LANES_INLINE unsigned bit_set_of(Lanes mask) { return half::bit_set_of(mask.low) | half::bit_set_of(mask.high) << 4U; }
KILN_LANES_INLINE Lanes select(Lanes mask, Lanes yes, Lanes no) {
    return each([](Four m, Four y, Four n) { return simd::select(std::bit_cast<FourWholes>(m), y, n); }, mask, yes, no);
}

/// As `each`, with the lanes as unsigned numbers.
template <class Work, class... Arguments>
KILN_LANES_INLINE Lanes each_word(Work work, Arguments... arguments) {
    return {half::bits(work(half::words(arguments.low)...)), half::bits(work(half::words(arguments.high)...))};
}

KILN_LANES_INLINE Lanes bit_and(Lanes a, Lanes b) { return each_word([](auto x, auto y) { return x & y; }, a, b); }
KILN_LANES_INLINE Lanes bit_or(Lanes a, Lanes b) { return each_word([](auto x, auto y) { return x | y; }, a, b); }
KILN_LANES_INLINE Lanes bit_xor(Lanes a, Lanes b) { return each_word([](auto x, auto y) { return x ^ y; }, a, b); }
KILN_LANES_INLINE bool has_no_bits(Lanes a) {
    return half::bit_set_of(half::bits((half::words(a.low) | half::words(a.high)) != 0)) == 0;
}

template <int A, int B, int C, int D>
KILN_LANES_INLINE Lanes shuffle(Lanes a, Lanes b) { return each(simd::shuffle<A, B, C + 4, D + 4>, a, b); }
KILN_LANES_INLINE Lanes interleave_low(Lanes a, Lanes b) { return each(simd::shuffle<0, 4, 1, 5>, a, b); }
KILN_LANES_INLINE Lanes interleave_high(Lanes a, Lanes b) { return each(simd::shuffle<2, 6, 3, 7>, a, b); }
template <int Half>
KILN_LANES_INLINE Lanes side_by_side(Lanes a, Lanes b) { return Half == 0 ? Lanes{a.low, b.low} : Lanes{a.high, b.high}; }
template <int Set>
KILN_LANES_INLINE Lanes replace(Lanes a, Lanes b) {
    constexpr auto place = [](int lane) { return lane % 4 + 4 * (Set >> lane & 1); };
    return {simd::shuffle<place(0), place(1), place(2), place(3)>(a.low, b.low),
            simd::shuffle<place(4), place(5), place(6), place(7)>(a.high, b.high)};
}
template <int A, int B, int C, int D, int... Rest>
KILN_LANES_INLINE Lanes pick(Lanes a) { return {simd::shuffle<A, B, C, D>(a.low, a.high), simd::shuffle<Rest...>(a.low, a.high)}; }
KILN_LANES_INLINE Lanes pick_bytes(Lanes a, Lanes places) { return each(half::pick_bytes, a, places); }
KILN_LANES_INLINE Lanes pick_in_halves(Lanes a, Lanes places) {
    return pick_bytes(a, each_word([](auto place) { return (place & 3U) * 0x04040404U + 0x03020100U; }, places));
}

KILN_LANES_INLINE Lanes all_words(std::uint32_t word) { return {half::bits(FourUnsigned{} + word), half::bits(FourUnsigned{} + word)}; }
KILN_LANES_INLINE Lanes to_floats(Lanes words) {
    return each([](Four x) { return simd::convert<Four>(std::bit_cast<FourWholes>(x)); }, words);
}
KILN_LANES_INLINE Lanes add_words(Lanes a, Lanes b) { return each_word([](auto x, auto y) { return x + y; }, a, b); }
template <int Bits>
KILN_LANES_INLINE Lanes shift_left(Lanes words) { return each_word([](auto x) { return x << Bits; }, words); }
template <int Bits>
KILN_LANES_INLINE Lanes shift_right(Lanes words) { return each_word([](auto x) { return x >> Bits; }, words); }
KILN_LANES_INLINE Lanes shift_right(Lanes words, Lanes bits) { return each_word([](auto x, auto y) { return x >> y; }, words, bits); }
// clang-format on

template <int Size>
KILN_LANES_INLINE Lanes load_words(const void* numbers) {
    // Places past the sixteenth give zeros.
    constexpr std::uint32_t first = Size == 1 ? 0xFFFFFF00 : 0xFFFF0100;
    constexpr std::uint32_t step = Size == 1 ? 1 : 0x0202;
    Four bytes{};
    std::memcpy(&bytes, numbers, 8 * Size);
    return pick_bytes({bytes, bytes}, {half::bits(FourUnsigned{0, 1, 2, 3} * step + first),
                                       half::bits(FourUnsigned{4, 5, 6, 7} * step + first)});
}

KILN_LANES_INLINE Lanes most_of_unsigned(Lanes a, Lanes b, std::size_t size) {
    using Shorts = std::uint16_t __attribute__((vector_size(16)));
    using Bytes = std::uint8_t __attribute__((vector_size(16)));
    return size == 4   ? each(half::most_of<FourUnsigned>, a, b)
           : size == 2 ? each(half::most_of<Shorts>, a, b)
                       : each(half::most_of<Bytes>, a, b);
}

} // namespace kiln::lanes
