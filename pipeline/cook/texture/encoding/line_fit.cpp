// Block endpoints: the principal axis of the texels is found by power iteration, and refined by least squares.

#include "cook/texture/encoding/line_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace kiln::pipeline {
namespace {

using format::block_side;
using format::PBits;
/// Each has the four channels.
using Ends = std::array<Four, 2>;
/// A number for each texel.
using Rows = std::array<Four, block_side>;

/// One for the texels in `mask`, and zero for the others.
Rows weights_of(TexelMask mask) {
    Rows weights{};
    for (std::size_t row = 0; row < block_side; ++row) {
        const FourWholes bits = (FourWholes{} + (mask >> (block_side * row))) & FourWholes{1, 2, 4, 8};
        weights[row] = select(bits != 0, Four{} + 1.0F, Four{});
    }
    return weights;
}

/// For each channel, the sum over the texels of its values times their factors.
Four weighted_sum(const Points& points, const Rows& factors) {
    const auto of = [&](std::size_t channel) {
        return sum_of((points[0][channel] * factors[0] + points[1][channel] * factors[1]) +
                      (points[2][channel] * factors[2] + points[3][channel] * factors[3]));
    };
    return Four{of(0), of(1), of(2), of(3)};
}

float squared(Four vector) {
    return sum_of(vector * vector);
}

/// Rounds endpoints to what a format can store.
class EndpointGrid {
public:
    struct Endpoint {
        Four stored;
        Four decoded;
    };

    explicit EndpointGrid(const LineFormat& format) : p_step_(format.p_bits == PBits::None ? 1.0F : 2.0F) {
        const Four values = simd::convert<Four>(
            (FourWholes{1 << format.bits[0], 1 << format.bits[1], 1 << format.bits[2], 1 << format.bits[3]}));
        const Four codes = values * p_step_;
        last_stored_ = values - 1.0F;
        to_code_ = (codes - 1.0F) / 255.0F;
        // A decoder fills the byte's low bits with the code's high ones.
        to_byte_ = select(values > 1.0F, (256.0F + 256.0F / codes) / codes, Four{});
    }

    [[nodiscard]] Endpoint nearest(Four wanted, int p_bit) const {
        const auto low_bit = static_cast<float>(p_bit);
        const Four code = clamped(wanted, 0.0F, 255.0F) * to_code_;
        const Four stored = least_of(truncated((code - low_bit) / p_step_ + 0.5F), last_stored_);
        return {stored, truncated((stored * p_step_ + low_bit) * to_byte_)};
    }

private:
    float p_step_;
    Four last_stored_{};
    Four to_code_{};
    Four to_byte_{};
};

/// Fits one line to some of a block's texels.
class Fitter {
public:
    struct Trial {
        Ends stored{};
        std::array<int, 2> p_bits{};
        Rows indices{};
        /// The second endpoint's, in each texel.
        Rows shares{};
        float error = 0.0F;
    };

    Fitter(const Points& points, TexelMask mask, const LineFormat& format)
        : points_(points), weights_(weights_of(mask)), format_(format), grid_(format) {}

    /// The ends of the stretch of `line` that the texels lie along.
    [[nodiscard]] Ends ends_on(const Line& line) const {
        Four least{};
        Four most{};
        for (std::size_t row = 0; row < block_side; ++row) {
            const Four places = line.places_of(points_[row]) * weights_[row];
            least = least_of(least, places);
            most = most_of(most, places);
        }
        return {line.mean + line.direction * std::min({least[0], least[1], least[2], least[3]}),
                line.mean + line.direction * std::max({most[0], most[1], most[2], most[3]})};
    }

    [[nodiscard]] Trial between(const Ends& ends) const {
        Trial trial{.p_bits = choose_p_bits(ends)};
        const auto [first_stored, first] = grid_.nearest(ends[0], trial.p_bits[0]);
        const auto [second_stored, second] = grid_.nearest(ends[1], trial.p_bits[1]);
        trial.stored = {first_stored, second_stored};
        const Four span = second - first;
        const auto last = static_cast<float>((1 << format_.index_bits) - 1);
        const Line to_index{first, span * (last / std::max(squared(span), 1.0F))};
        Four errors{};
        for (std::size_t row = 0; row < block_side; ++row) {
            const PointRow& points = points_[row];
            trial.indices[row] = truncated(clamped(to_index.places_of(points), 0.0F, last) + 0.5F);
            // BC7's weights are the nearest sixty-fourths.
            const Four shares = trial.shares[row] = truncated(trial.indices[row] * (64.0F / last) + 0.5F) / 64.0F;
            const auto error_in = [&, &start = first](std::size_t channel) {
                const Four miss = truncated(start[channel] + span[channel] * shares + 0.5F) - points[channel];
                return miss * miss;
            };
            errors += (error_in(0) + error_in(1) + error_in(2) + error_in(3)) * weights_[row];
        }
        trial.error = sum_of(errors);
        return trial;
    }

    /// The endpoints that are best for the trial's indices, by least squares. None if there are many such.
    [[nodiscard]] std::optional<Ends> refined(const Trial& trial) const {
        Rows firsts{};
        Rows seconds{};
        std::array<Four, 3> products{};
        for (std::size_t row = 0; row < block_side; ++row) {
            seconds[row] = trial.shares[row] * weights_[row];
            firsts[row] = weights_[row] - seconds[row];
            products[0] += firsts[row] * firsts[row];
            products[1] += firsts[row] * seconds[row];
            products[2] += seconds[row] * seconds[row];
        }
        const glm::vec3 sums(sum_of(products[0]), sum_of(products[1]), sum_of(products[2]));
        const float determinant = sums.x * sums.z - sums.y * sums.y;
        if (determinant < 1e-3F) {
            return std::nullopt;
        }
        const Four first = weighted_sum(points_, firsts);
        const Four second = weighted_sum(points_, seconds);
        return Ends{(first * sums.z - second * sums.y) / determinant, (second * sums.x - first * sums.y) / determinant};
    }

private:
    [[nodiscard]] std::array<int, 2> choose_p_bits(const Ends& ends) const {
        if (format_.p_bits == PBits::None || format_.opaque) {
            return {format_.opaque ? 1 : 0, format_.opaque ? 1 : 0};
        }
        std::array<float, 2> gains{};
        for (std::size_t end = 0; end < 2; ++end) {
            gains[end] = squared(grid_.nearest(ends[end], 0).decoded - ends[end]) -
                         squared(grid_.nearest(ends[end], 1).decoded - ends[end]);
        }
        if (format_.p_bits == PBits::PerSubset) {
            gains.fill(gains[0] + gains[1]);
        }
        return {gains[0] > 0.0F ? 1 : 0, gains[1] > 0.0F ? 1 : 0};
    }

    const Points& points_;
    Rows weights_;
    const LineFormat& format_;
    EndpointGrid grid_;
};

LineFit to_fit(const Fitter::Trial& trial) {
    const auto wholes = [](Four values) { return glm::ivec4(values[0], values[1], values[2], values[3]); };
    LineFit fit{
        .endpoints = {wholes(trial.stored[0]), wholes(trial.stored[1])}, .p_bits = trial.p_bits, .error = trial.error};
    for (std::size_t texel = 0; texel < fit.indices.size(); ++texel) {
        fit.indices[texel] = static_cast<std::uint8_t>(trial.indices[texel / block_side][texel % block_side]);
    }
    return fit;
}

} // namespace

Points to_points(const format::TexelBlock& texels) {
    static_assert(std::endian::native == std::endian::little);
    const auto rows = std::bit_cast<std::array<FourWholes, block_side>>(texels);
    Points points{};
    for (std::size_t row = 0; row < block_side; ++row) {
        const auto at = [&](int bit) { return simd::convert<Four>(rows[row] >> bit & 255); };
        points[row] = {at(0), at(8), at(16), at(24)};
    }
    return points;
}

Line principal_line(const Points& points, TexelMask mask) {
    const Rows weights = weights_of(mask);
    Line line{.mean = weighted_sum(points, weights) / sum_of(weights[0] + weights[1] + weights[2] + weights[3])};
    Points offsets{};
    for (std::size_t row = 0; row < block_side; ++row) {
        const auto of = [&](std::size_t channel) { return (points[row][channel] - line.mean[channel]) * weights[row]; };
        offsets[row] = {of(0), of(1), of(2), of(3)};
    }
    std::array<Four, 4> spread{};
    std::size_t widest = 0;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        spread[channel] =
            weighted_sum(offsets, {offsets[0][channel], offsets[1][channel], offsets[2][channel], offsets[3][channel]});
        widest = spread[channel][channel] > spread[widest][widest] ? channel : widest;
    }
    if (const float width = spread[widest][widest]; width > 1e-3F) {
        // Multiplying by the spread again and again turns any direction towards the widest. Even so many times stay in
        // a float's range.
        Four direction = spread[widest] / (width * width);
        for (int turn = 0; turn < 3; ++turn) {
            direction = (spread[0] * direction[0] + spread[1] * direction[1]) +
                        (spread[2] * direction[2] + spread[3] * direction[3]);
        }
        line.direction = direction / std::sqrt(squared(direction));
    }
    return line;
}

void LineFit::reverse(int index_bits) {
    std::swap(endpoints[0], endpoints[1]);
    std::swap(p_bits[0], p_bits[1]);
    for (std::uint8_t& index : indices) {
        index = static_cast<std::uint8_t>((1 << index_bits) - 1 - index);
    }
}

LineFit fit_line(const Points& all_channels, TexelMask mask, const LineFormat& format) {
    Points points = all_channels;
    for (int channel = 0; channel < 4; ++channel) {
        for (std::size_t row = 0; format.bits[channel] == 0 && row < block_side; ++row) {
            points[row][channel] = Four{};
        }
    }
    const Fitter fitter(points, mask, format);
    const Fitter::Trial rough = fitter.between(fitter.ends_on(principal_line(points, mask)));
    const std::optional<Ends> ends = rough.error == 0.0F ? std::nullopt : fitter.refined(rough);
    if (!ends) {
        return to_fit(rough);
    }
    const Fitter::Trial refined = fitter.between(*ends);
    return to_fit(refined.error < rough.error ? refined : rough);
}

} // namespace kiln::pipeline
