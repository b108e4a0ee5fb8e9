#include "cook/texture/encoding/line_search.hpp"

#include <algorithm>
#include <bit>

namespace kiln::pipeline {
namespace {

using format::block_side;
using format::block_texels;
using format::PBits;
using Indices = std::array<std::uint8_t, block_texels>;

constexpr int most_levels = 16;
constexpr float no_error_yet = 1e30F;

/// The texels that have one index.
struct Cluster {
    Four twice_sum;
    Four count;
    /// Of the second endpoint.
    Four share;
};

class LineSearch {
public:
    struct Trial {
        std::array<Four, 2> stored{};
        std::array<int, 2> p_bits{};
        Indices indices{};
        float error = no_error_yet;
    };

    LineSearch(const Points& points, TexelMask mask, const LineFormat& format)
        : points_(points),
          mask_(mask),
          format_(format),
          levels_(format.ramp == Ramp::Bc1Halves ? 3 : 1 << format.index_bits),
          p_step_(format.p_bits == PBits::None ? 1.0F : 2.0F),
          rounding_(format.ramp == Ramp::Bc7 ? 0.5F : 0.01F) {
        const Four values = simd::convert<Four>(
            (FourWholes{1 << format.bits[0], 1 << format.bits[1], 1 << format.bits[2], 1 << format.bits[3]}));
        const Four codes = values * p_step_;
        const Four used = select(values > 1.0F, Four{} + 1.0F, Four{});
        last_stored_ = values - 1.0F;
        to_code_ = (codes - 1.0F) / 255.0F;
        to_byte_ = used * (256.0F + 256.0F / codes) / codes;
        for (std::size_t texel = 0; texel < block_texels; ++texel) {
            const PointRow& row = points[texel / block_side];
            const std::size_t column = texel % block_side;
            texels_[texel] = Four{row[0][column], row[1][column], row[2][column], row[3][column]} * used;
            squares_ += (mask >> texel & 1U) != 0 ? texels_[texel] * texels_[texel] : Four{};
        }
        const float per_level = 1.0F / static_cast<float>(levels_ - 1);
        for (int level = 0; level < levels_; ++level) {
            const float share = static_cast<float>(level) * per_level;
            shares_[level] = format.ramp == Ramp::Bc7 ? truncated(Four{} + (64 * share + 0.5F))[0] / 64 : share;
        }
    }

    /// Returns the best that it reaches from these indices. It gives up if its first round ends above `promising`.
    [[nodiscard]] Trial descend(const Indices& start, float promising) const {
        constexpr int most_rounds = 4;
        Trial best{.indices = start};
        for (int round = 0; round < most_rounds; ++round) {
            Trial trial = with_endpoints(best.indices);
            const float before = trial.error;
            if (before >= best.error) {
                break;
            }
            choose_indices(trial);
            best = trial;
            if (best.error == before || best.error > promising) {
                break;
            }
        }
        return best;
    }

    /// Spreads the texels over the levels from `first` to `last`, by their places along their line.
    [[nodiscard]] Indices spread(const std::array<Four, block_side>& places, float first, float last) const {
        Indices indices{};
        for (std::size_t row = 0; row < block_side; ++row) {
            const Four own =
                clamped(first + places[row] * (last - first), 0.0F, static_cast<float>(levels_ - 1)) + 0.5F;
            for (std::size_t column = 0; column < block_side; ++column) {
                indices[row * block_side + column] = static_cast<std::uint8_t>(own[column]);
            }
        }
        return indices;
    }

    [[nodiscard]] int levels() const { return levels_; }

private:
    [[nodiscard]] Four decoded(Four stored, int p_bit) const {
        return truncated((stored * p_step_ + static_cast<float>(p_bit)) * to_byte_);
    }
    [[nodiscard]] Four stored_below(Four wanted, int p_bit) const {
        return truncated((wanted * to_code_ - static_cast<float>(p_bit)) / p_step_);
    }
    [[nodiscard]] Four in_range(Four stored) const { return least_of(most_of(stored, Four{}), last_stored_); }

    /// With the indices fixed, the channels are independent. Each tries the stored values around the least squares.
    [[nodiscard]] Trial with_endpoints(const Indices& indices) const {
        std::array<Four, most_levels> sums;
        std::array<int, most_levels> counts{};
        std::fill_n(sums.begin(), levels_, Four{});
        for (unsigned left = mask_; left != 0; left &= left - 1) {
            const int texel = std::countr_zero(left);
            sums[indices[texel]] += texels_[texel];
            ++counts[indices[texel]];
        }
        std::array<Cluster, most_levels + 1> clusters;
        std::size_t cluster_count = 0;
        glm::vec3 products(0.0F);
        std::array<Four, 2> pulls{};
        for (int level = 0; level < levels_; ++level) {
            const auto count = static_cast<float>(counts[level]);
            const float share = shares_[level];
            clusters[cluster_count] = {sums[level] * 2.0F, Four{} + count, Four{} + share};
            cluster_count += counts[level] > 0 ? 1 : 0;
            products += count * glm::vec3((1 - share) * (1 - share), (1 - share) * share, share * share);
            pulls = {pulls[0] + sums[level] * (1 - share), pulls[1] + sums[level] * share};
        }
        const float determinant = products.x * products.z - products.y * products.y;
        const bool is_single = cluster_count == 1;
        const Four mean = (pulls[0] + pulls[1]) / static_cast<float>(std::popcount(mask_));
        const Four first = is_single ? mean : (pulls[0] * products.z - pulls[1] * products.y) / determinant;
        // The endpoint with less pull is tried on a grid. The other is then solved for, and makes up for its rounding.
        const bool is_swapped = products.x > products.z;
        const Four second = is_single ? mean : (pulls[1] * products.x - pulls[0] * products.y) / determinant;
        const Four light = clamped(is_swapped ? second : first, 0.0F, 255.0F);
        const float inverse_heft = 1 / (is_swapped ? products.x : products.z);
        for (std::size_t index = 0; is_swapped && index < cluster_count; ++index) {
            clusters[index].share = 1.0F - clusters[index].share;
        }
        const int reach = format_.ramp == Ramp::Bc7 ? 0 : 1;

        Trial best{.indices = indices};
        for (int bits = 0; bits < (format_.p_bits == PBits::None ? 1 : 4); ++bits) {
            const std::array p_bits = {bits & 1, bits >> 1};
            if ((format_.opaque && bits != 3) || (format_.p_bits == PBits::PerSubset && p_bits[0] != p_bits[1])) {
                continue;
            }
            Four least = Four{} + no_error_yet;
            std::array<Four, 2> stored{};
            const Four below = stored_below(light, p_bits[0]);
            for (int step = -reach; step <= 1 + reach; ++step) {
                const Four own = in_range(below + static_cast<float>(step));
                const Four start = decoded(own, p_bits[0]);
                const Four wanted = (pulls[is_swapped ? 0 : 1] - start * products.y) * inverse_heft;
                const Four low = stored_below(clamped(wanted, 0.0F, 255.0F), p_bits[1]);
                const std::array others = {in_range(low), in_range(low + 1.0F)};
                const std::array spans = {decoded(others[0], p_bits[1]) - start, decoded(others[1], p_bits[1]) - start};
                const Four base = start + rounding_;
                std::array errors = {squares_, squares_};
                for (const Cluster& cluster : std::span(clusters).first(cluster_count)) {
                    const Four one = truncated(base + spans[0] * cluster.share);
                    const Four other = truncated(base + spans[1] * cluster.share);
                    errors[0] += one * (one * cluster.count - cluster.twice_sum);
                    errors[1] += other * (other * cluster.count - cluster.twice_sum);
                }
                const Four error = least_of(errors[0], errors[1]);
                stored[0] = select(error < least, own, stored[0]);
                stored[1] = select(error < least, select(errors[0] <= errors[1], others[0], others[1]), stored[1]);
                least = least_of(error, least);
            }
            if (const float error = sum_of(least); error < best.error) {
                best.stored = {stored[is_swapped ? 1 : 0], stored[is_swapped ? 0 : 1]};
                best.p_bits = {p_bits[is_swapped ? 1 : 0], p_bits[is_swapped ? 0 : 1]};
                best.error = error;
            }
        }
        return best;
    }

    void choose_indices(Trial& trial) const {
        const Four start = decoded(trial.stored[0], trial.p_bits[0]);
        const Four span = decoded(trial.stored[1], trial.p_bits[1]) - start;
        // A score is sixteen times the error, less what all levels share, plus the index. It is exact in a float.
        std::array<Four, block_side> scores;
        scores.fill(Four{} + no_error_yet);
        for (int level = 0; level < levels_; ++level) {
            const Four value = truncated(start + rounding_ + span * shares_[level]);
            const float own = most_levels * sum_of(value * value) + static_cast<float>(level);
            const Four factors = value * (-2.0F * most_levels);
            for (std::size_t row = 0; row < block_side; ++row) {
                const PointRow& points = points_[row];
                scores[row] = least_of(scores[row], (own + points[0] * factors[0] + points[1] * factors[1]) +
                                                        (points[2] * factors[2] + points[3] * factors[3]));
            }
        }
        FourWholes errors{};
        for (std::size_t row = 0; row < block_side; ++row) {
            const auto own = simd::convert<FourWholes>(scores[row]);
            const FourWholes chosen = (FourWholes{} + (mask_ >> (block_side * row))) & FourWholes{1, 2, 4, 8};
            errors += select(chosen != 0, own >> 4, FourWholes{});
            for (std::size_t column = 0; column < block_side; ++column) {
                trial.indices[row * block_side + column] = static_cast<std::uint8_t>(own[column] & (most_levels - 1));
            }
        }
        trial.error = static_cast<float>(errors[0] + errors[1] + errors[2] + errors[3]) + sum_of(squares_);
    }

    const Points& points_;
    TexelMask mask_;
    const LineFormat& format_;
    int levels_;
    float p_step_;
    float rounding_;
    Four last_stored_{};
    Four to_code_{};
    Four to_byte_{};
    /// Each has its four channels, with zero in those that the format ignores.
    std::array<Four, block_texels> texels_;
    Four squares_{};
    std::array<float, most_levels> shares_;
};

/// Returns each texel's place along the line of the chosen ones, on which those go from 0 to 1.
std::array<Four, block_side> places_along(Points points, TexelMask mask, const LineFormat& format) {
    for (PointRow& row : points) {
        for (int channel = 0; channel < 4; ++channel) {
            row[channel] = format.bits[channel] == 0 ? Four{} : row[channel];
        }
    }
    const Line line = principal_line(points, mask);
    std::array<Four, block_side> places{};
    std::ranges::transform(points, places.begin(), [&line](const PointRow& row) { return line.places_of(row); });
    float least = 0.0F;
    float most = 0.0F;
    for (unsigned left = mask; left != 0; left &= left - 1) {
        const int texel = std::countr_zero(left);
        least = std::min(least, places[texel / block_side][texel % block_side]);
        most = std::max(most, places[texel / block_side][texel % block_side]);
    }
    for (Four& row : places) {
        row = (row - least) / std::max(most - least, 1e-3F);
    }
    return places;
}

} // namespace

LineFit search_line(const Points& points, TexelMask mask, const LineFormat& format, const LineFit& fit, int restarts) {
    // How far the two ends of the texels are inside the ends of the ramp, as shares of its length.
    static constexpr auto margins = std::to_array<std::array<float, 2>>({{0.0F, 0.0F},
                                                                         {0.0F, 0.27F},
                                                                         {0.27F, 0.0F},
                                                                         {-0.1F, -0.1F},
                                                                         {0.13F, 0.13F},
                                                                         {0.3F, 0.3F},
                                                                         {0.0F, 0.6F},
                                                                         {0.6F, 0.0F},
                                                                         {0.0F, 0.13F},
                                                                         {0.13F, 0.0F},
                                                                         {0.34F, 0.66F},
                                                                         {0.66F, 0.34F},
                                                                         {-0.2F, 0.05F},
                                                                         {0.05F, -0.2F}});
    const LineSearch search(points, mask, format);
    LineSearch::Trial best =
        format.ramp == Ramp::Bc1Halves ? LineSearch::Trial() : search.descend(fit.indices, no_error_yet);
    if (restarts > 0 && best.error > 0.0F) {
        const std::array<Four, block_side> places = places_along(points, mask, format);
        const auto last = static_cast<float>(search.levels() - 1);
        for (const auto& [before, after] : std::span(margins).first(std::min<std::size_t>(restarts, margins.size()))) {
            const LineSearch::Trial trial =
                search.descend(search.spread(places, before * last, (1 - after) * last), 1.2F * best.error);
            best = trial.error < best.error ? trial : best;
            if (best.error == 0.0F) {
                break;
            }
        }
    }
    const auto wholes = [](Four values) { return glm::ivec4(values[0], values[1], values[2], values[3]); };
    const LineFit found{{wholes(best.stored[0]), wholes(best.stored[1])}, best.p_bits, best.indices, best.error};
    return format.ramp != Ramp::Bc7 || found.error < fit.error ? found : fit;
}

} // namespace kiln::pipeline
