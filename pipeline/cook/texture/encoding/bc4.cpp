#include <algorithm>
#include <cstdlib>

#include "base/simd.hpp"
#include "cook/texture/encoding/block_encoding.hpp"

namespace kiln::pipeline {
namespace {

using Values = std::array<std::uint8_t, format::block_texels>;

struct Fit {
    std::uint8_t first = 0;
    std::uint8_t second = 0;
    Values indices{};
    int error = 0;
};

Fit fit_between(std::uint8_t first, std::uint8_t second, const Values& values) {
    const auto palette = format::bc4_palette(first, second);
    Fit fit{first, second};
    for (std::size_t texel = 0; texel < values.size(); ++texel) {
        // The distance above the index, so that the least of these is the nearest entry.
        int best = 256 << 3;
        for (int index = 0; index < 8; ++index) {
            best = std::min(best, std::abs(palette[index] - values[texel]) << 3 | index);
        }
        fit.indices[texel] = static_cast<std::uint8_t>(best & 7);
        fit.error += (best >> 3) * (best >> 3);
    }
    return fit;
}

/// Decoders differ in what lies between two endpoints: most graphics cards keep the fraction, and software cuts it off.
/// So a level is judged by its mean error in both.
class EndpointSearch {
public:
    explicit EndpointSearch(Values values) {
        std::ranges::sort(values);
        for (const std::uint8_t value : values) {
            count_ += count_ == 0 || values_[count_ - 1][0] != static_cast<float>(value) ? 1 : 0;
            values_[count_ - 1] = Four{} + static_cast<float>(value);
            counts_[count_ - 1] += 1.0F;
        }
    }

    /// Tries the pairs of endpoints around `low` and `high`, for the palette that has so many steps.
    void try_around(int low, int high, int steps) {
        constexpr int outwards = 4;
        constexpr int inwards = 3;
        const Four lanes = {0, 1, 2, 3};
        for (int first = std::max(low - outwards, 0); first <= std::min(low + inwards, 255); ++first) {
            for (int second = std::max(high - inwards, first + (steps == 7 ? 1 : 0));
                 second <= std::min(high + outwards, 255); second += 4) {
                const Four highs = least_of(static_cast<float>(second) + lanes, Four{} + 255.0F);
                const Four errors = errors_of(static_cast<float>(first), highs, static_cast<float>(steps));
                for (int lane = 0; lane < 4; ++lane) {
                    if (errors[lane] < error_) {
                        error_ = errors[lane];
                        const int last = static_cast<int>(highs[lane]);
                        endpoints_ = steps == 7 ? std::array{last, first} : std::array{first, last};
                    }
                }
            }
        }
    }

    [[nodiscard]] const std::array<int, 2>& endpoints() const { return endpoints_; }
    [[nodiscard]] bool is_exact() const { return error_ < 0.01F; }

private:
    [[nodiscard]] Four errors_of(float low, Four highs, float steps) const {
        const Four step = (highs - low) / steps;
        const Four per_step = 1.0F / most_of(step, Four{} + 1e-3F);
        // Cutting off lowers a level, so the nearest in both is that of a slightly higher value.
        constexpr float bias = 0.28F;
        Four errors{};
        for (std::size_t index = 0; index < count_; ++index) {
            const Four value = values_[index];
            const Four level = low + step * truncated(clamped((value + bias - low) * per_step, 0.0F, steps) + 0.5F);
            const Four cut = truncated(level + 0.01F) - value;
            const Four error = ((level - value) * (level - value) + cut * cut) * 0.5F;
            // The palette of five steps has 0 and 255 besides.
            const Four to_end = least_of(value, 255.0F - value);
            errors += counts_[index] * (steps == 5 ? least_of(error, to_end * to_end) : error);
        }
        return errors;
    }

    std::array<Four, format::block_texels> values_{};
    std::array<float, format::block_texels> counts_{};
    std::size_t count_ = 0;
    std::array<int, 2> endpoints_{};
    float error_ = 1e30F;
};

/// Chooses indices as `EndpointSearch` judges them.
Fit fit_for_all_decoders(int first, int second, const Values& values) {
    const int steps = first > second ? 7 : 5;
    std::array<float, 8> levels = {static_cast<float>(first), static_cast<float>(second), 0, 0, 0, 0, 0, 255};
    for (int step = 1; step < steps; ++step) {
        levels[step + 1] = static_cast<float>((steps - step) * first + step * second) / static_cast<float>(steps);
    }
    Fit fit{static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second)};
    for (std::size_t texel = 0; texel < values.size(); ++texel) {
        const auto error_of = [value = static_cast<float>(values[texel])](float level) {
            const float cut = static_cast<float>(static_cast<int>(level)) - value;
            return (level - value) * (level - value) + cut * cut;
        };
        fit.indices[texel] = static_cast<std::uint8_t>(std::ranges::min_element(levels, {}, error_of) - levels.begin());
    }
    return fit;
}

} // namespace

void encode_bc4(const format::TexelBlock& texels, std::size_t channel, Effort effort, BitWriter& bits) {
    Values values{};
    std::uint8_t inner_least = 255;
    std::uint8_t inner_most = 0;
    for (std::size_t texel = 0; texel < values.size(); ++texel) {
        values[texel] = texels[texel][channel];
        if (values[texel] != 0 && values[texel] != 255) {
            inner_least = std::min(inner_least, values[texel]);
            inner_most = std::max(inner_most, values[texel]);
        }
    }
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    Fit fit = fit_between(*most, *least, values);
    if (effort == Effort::Best && *least != *most) {
        EndpointSearch search(values);
        search.try_around(*least, *most, 7);
        if (!search.is_exact()) {
            search.try_around(std::min(inner_least, inner_most), inner_most, 5);
        }
        fit = fit_for_all_decoders(search.endpoints()[0], search.endpoints()[1], values);
    } else if (fit.error > 0 && (*least == 0 || *most == 255)) {
        // The palette of six has 0 and 255 besides.
        const Fit other = fit_between(inner_least, inner_most, values);
        fit = other.error < fit.error ? other : fit;
    }
    bits.put(fit.first, 8);
    bits.put(fit.second, 8);
    for (const std::uint8_t index : fit.indices) {
        bits.put(index, 3);
    }
}

} // namespace kiln::pipeline
