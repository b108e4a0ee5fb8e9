#pragma once

// Four numbers to an instruction, and hints to the compiler. GCC and Clang turn these vectors into SSE, NEON or
// WebAssembly SIMD. Other compilers get a plain structure with the same operators. Each number is rounded as it would
// be alone, so results depend on neither the CPU nor the compiler.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(__GNUC__) || defined(__clang__)
#define KILN_PRAGMA(words) _Pragma(#words)
#define KILN_UNROLL(count) KILN_PRAGMA(GCC unroll count)
#define KILN_ALWAYS_INLINE __attribute__((always_inline)) inline
/// Inlines all that the function calls.
#define KILN_FLATTEN __attribute__((flatten))
#define KILN_PREFETCH(address) __builtin_prefetch(address)
#else
#define KILN_UNROLL(count)
#define KILN_ALWAYS_INLINE inline
#define KILN_FLATTEN
#define KILN_PREFETCH(address) static_cast<void>(address)
#define KILN_PLAIN_VECTORS
#endif

namespace kiln::simd {

#ifdef KILN_PLAIN_VECTORS

template <class Number>
struct alignas(4 * sizeof(Number)) Plain {
    Number lanes[4]; // NOLINT(modernize-avoid-c-arrays): so that it is written with one pair of braces.

    constexpr Number& operator[](std::size_t lane) { return lanes[lane]; }
    constexpr Number operator[](std::size_t lane) const { return lanes[lane]; }

#define KILN_FOR_EACH_LANE(Result, symbol, sign)                                                             \
    friend constexpr Plain<Result> operator symbol(Plain a, Plain b) {                                       \
        return {static_cast<Result>(sign(a[0] symbol b[0])), static_cast<Result>(sign(a[1] symbol b[1])),    \
                static_cast<Result>(sign(a[2] symbol b[2])), static_cast<Result>(sign(a[3] symbol b[3]))};   \
    }                                                                                                        \
    friend constexpr Plain<Result> operator symbol(Plain a, Number b) { return a symbol Plain{b, b, b, b}; } \
    friend constexpr Plain<Result> operator symbol(Number a, Plain b) { return Plain{a, a, a, a} symbol b; }
#define KILN_ARITHMETIC(symbol)                          \
    KILN_FOR_EACH_LANE(Number, symbol, +)                \
    template <class Other>                               \
    constexpr Plain& operator symbol## = (Other other) { \
        return *this = *this symbol other;               \
    }
/// A lane where it holds has all its bits set.
#define KILN_COMPARISON(symbol) KILN_FOR_EACH_LANE(std::int32_t, symbol, -1 *)

    // clang-format off
    KILN_ARITHMETIC(+) KILN_ARITHMETIC(-) KILN_ARITHMETIC(*) KILN_ARITHMETIC(/)
    KILN_ARITHMETIC(&) KILN_ARITHMETIC(|) KILN_ARITHMETIC(^) KILN_ARITHMETIC(<<) KILN_ARITHMETIC(>>)
    KILN_COMPARISON(<) KILN_COMPARISON(<=) KILN_COMPARISON(>) KILN_COMPARISON(>=) KILN_COMPARISON(==) KILN_COMPARISON(!=)
    friend constexpr Plain operator-(Plain a) { return {-a[0], -a[1], -a[2], -a[3]}; }
    friend constexpr Plain operator~(Plain a) { return {~a[0], ~a[1], ~a[2], ~a[3]}; }
    // clang-format on
#undef KILN_COMPARISON
#undef KILN_ARITHMETIC
#undef KILN_FOR_EACH_LANE
};

using Four = Plain<float>;
using FourWholes = Plain<std::int32_t>;
using FourUnsigned = Plain<std::uint32_t>;
using FourShorts = Plain<std::uint16_t>;
using FourBytes = Plain<std::uint8_t>;

template <class To, class From>
[[nodiscard]] To convert(From values) {
    using Number = std::remove_extent_t<decltype(To::lanes)>;
    return {static_cast<Number>(values[0]), static_cast<Number>(values[1]), static_cast<Number>(values[2]),
            static_cast<Number>(values[3])};
}

template <class Vector>
[[nodiscard]] Vector select(FourWholes mask, Vector yes, Vector no) {
    return {mask[0] != 0 ? yes[0] : no[0], mask[1] != 0 ? yes[1] : no[1], mask[2] != 0 ? yes[2] : no[2],
            mask[3] != 0 ? yes[3] : no[3]};
}

template <int... Places>
[[nodiscard]] Four shuffle(Four first, Four second) {
    return {(Places < 4 ? first : second)[Places % 4]...};
}

#else

using Four = float __attribute__((vector_size(16)));
using FourWholes = std::int32_t __attribute__((vector_size(16)));
using FourUnsigned = std::uint32_t __attribute__((vector_size(16)));
using FourShorts = std::uint16_t __attribute__((vector_size(8)));
using FourBytes = std::uint8_t __attribute__((vector_size(4)));

/// Casts each number.
template <class To, class From>
[[nodiscard]] KILN_ALWAYS_INLINE To convert(From values) {
    return __builtin_convertvector(values, To);
}

/// `mask` is the result of a comparison.
template <class Vector>
[[nodiscard]] KILN_ALWAYS_INLINE Vector select(FourWholes mask, Vector yes, Vector no) {
    return mask ? yes : no;
}

/// The places 0 to 3 are those of `first`, and 4 to 7 those of `second`.
template <int... Places>
[[nodiscard]] KILN_ALWAYS_INLINE Four shuffle(Four first, Four second) {
    return __builtin_shufflevector(first, second, Places...);
}

#endif

/// Each gives `right` where either is not a number.
template <class Vector>
[[nodiscard]] Vector least_of(Vector left, Vector right) {
    return select(left < right, left, right);
}

template <class Vector>
[[nodiscard]] Vector most_of(Vector left, Vector right) {
    return select(left > right, left, right);
}

} // namespace kiln::simd
