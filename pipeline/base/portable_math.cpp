#include "base/portable_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace kiln::pipeline::portable {
namespace {

constexpr double log_of_two = 0.693147180559945309417;

/// x + s x³/3 + s² x⁵/5 + ...: the arc tangent for s = -1, the hyperbolic one for s = 1. For |x| up to a third.
double odd_series(double x, double sign) {
    constexpr int last_power = 35;
    double sum = 0.0;
    for (int power = last_power; power > 0; power -= 2) {
        sum = 1.0 / power + sign * x * x * sum;
    }
    return x * sum;
}

/// 1 - x²/(n(n+1)) (1 - x²/((n+2)(n+3)) (...)): the cosine for n = 1, and sin(x)/x for n = 2. For |x| up to pi/4.
template <int First>
double alternating_series(double x) {
    constexpr int terms = 9;
    static constexpr auto factors = [] {
        std::array<double, terms> result{};
        for (int term = 0; term < terms; ++term) {
            const int n = First + 2 * (terms - 1 - term);
            result[term] = 1.0 / (n * (n + 1));
        }
        return result;
    }();
    double sum = 1.0;
    for (const double factor : factors) {
        sum = 1.0 - x * x * factor * sum;
    }
    return sum;
}

} // namespace

SineCosine sine_cosine(double degrees) {
    if (!std::isfinite(degrees)) {
        return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
    }
    const double within_turn = std::abs(degrees) < 360.0 ? degrees : std::fmod(degrees, 360.0);
    const int quarters = static_cast<int>(within_turn / 90.0 + 4.5) - 4;
    const double x = (within_turn - 90.0 * quarters) * (pi / 180.0);
    const double sine = x * alternating_series<2>(x);
    const double cosine = alternating_series<1>(x);
    const std::array<double, 5> around = {sine, cosine, -sine, -cosine, sine};
    const auto quarter = static_cast<std::size_t>(quarters + 4) % 4;
    return {around[quarter], around[quarter + 1]};
}

double angle_of(double x, double y) {
    const double larger = std::max(std::abs(x), std::abs(y));
    if (larger == 0.0) {
        return 0.0;
    }
    // Halving the angle twice brings it to where the series is short.
    double tangent = std::min(std::abs(x), std::abs(y)) / larger;
    tangent /= 1.0 + std::sqrt(1.0 + tangent * tangent);
    tangent /= 1.0 + std::sqrt(1.0 + tangent * tangent);
    double angle = 4.0 * odd_series(tangent, -1.0) * (180.0 / pi);
    angle = std::abs(y) > std::abs(x) ? 90.0 - angle : angle;
    angle = x < 0.0 ? 180.0 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

double logarithm(double value) {
    int twos = 0;
    const double fraction = std::frexp(value, &twos);
    return twos * log_of_two + 2.0 * odd_series((fraction - 1) / (fraction + 1), 1.0);
}

double power(double base, double exponent) {
    const double of_result = exponent * logarithm(base);
    const double twos = std::round(of_result / log_of_two);
    const double rest = of_result - twos * log_of_two;
    constexpr int last_term = 16;
    double sum = 1.0;
    for (int term = last_term; term > 0; --term) {
        sum = 1.0 + rest / term * sum;
    }
    return std::ldexp(sum, static_cast<int>(twos));
}

double to_srgb(double linear) {
    return linear <= 0.0031308 || !std::isfinite(linear) ? linear * 12.92 : 1.055 * power(linear, 1 / 2.4) - 0.055;
}

float from_srgb(double code) {
    const double value = code / 255.0;
    return static_cast<float>(value <= 0.04045 ? value / 12.92 : power((value + 0.055) / 1.055, 2.4));
}

} // namespace kiln::pipeline::portable
