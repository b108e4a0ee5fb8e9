#pragma once

// Estimates how well any subset of a block's texels lies along a line, without fitting one.

#include "cook/texture/encoding/line_fit.hpp"

namespace kiln::pipeline {

/// Sums over some texels: of their four channels, of the products of each with itself, with the next one and with the
/// one after that.
using Moments = std::array<Four, 4>;

inline Moments operator+(const Moments& a, const Moments& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

/// The squared distances of some texels from their mean: along their best line, and across it.
struct Spread {
    Four along{};
    Four across{};
};

class MomentTable {
public:
    explicit MomentTable(const Points& points) {
        const Four middle = {points[1][0][1], points[1][1][1], points[1][2][1], points[1][3][1]};
        for (std::size_t row = 0; row < format::block_side; ++row) {
            rows_[row][0] = {};
            for (std::size_t column = 0; column < format::block_side; ++column) {
                const PointRow& own = points[row];
                const Four texel = Four{own[0][column], own[1][column], own[2][column], own[3][column]} - middle;
                const Moments one = {texel, texel * texel, texel * Four{texel[1], texel[2], texel[3], texel[0]},
                                     texel * Four{texel[2], texel[3], texel[0], texel[1]}};
                for (std::size_t before = 0; before < std::size_t{1} << column; ++before) {
                    rows_[row][before | std::size_t{1} << column] = rows_[row][before] + one;
                }
            }
        }
    }

    /// For four sets of texels at once. `used` is 0 for a channel that is left out.
    [[nodiscard]] Spread spread_of(const std::array<TexelMask, 4>& masks,
                                   const std::array<Four, 4>* used = nullptr) const {
        std::array<Moments, 4> sets;
        Four counts{};
        for (std::size_t set = 0; set < sets.size(); ++set) {
            const unsigned mask = masks[set];
            sets[set] = (rows_[0][mask & 15U] + rows_[1][mask >> 4U & 15U]) +
                        (rows_[2][mask >> 8U & 15U] + rows_[3][mask >> 12U]);
            counts[set] = static_cast<float>(nibble_counts[mask & 15U] + nibble_counts[mask >> 4U & 15U] +
                                             nibble_counts[mask >> 8U & 15U] + nibble_counts[mask >> 12U]);
        }
        const auto lanes = [&sets](std::size_t kind) {
            return transposed({sets[0][kind], sets[1][kind], sets[2][kind], sets[3][kind]});
        };
        const std::array<Four, 4> sums = lanes(0);
        const std::array<std::array<Four, 4>, 3> products = {lanes(1), lanes(2), lanes(3)};
        const Four per_texel = 1.0F / counts;
        const auto covariance = [&](std::size_t channel, std::size_t ahead) {
            const std::size_t other = (channel + ahead) % 4;
            const Four value = products[ahead][channel] - sums[channel] * sums[other] * per_texel;
            return used == nullptr ? value : value * (*used)[channel] * (*used)[other];
        };
        const std::array own = {covariance(0, 0), covariance(1, 0), covariance(2, 0), covariance(3, 0)};
        const std::array next = {covariance(0, 1), covariance(1, 1), covariance(2, 1), covariance(3, 1)};
        const std::array far = {covariance(0, 2), covariance(1, 2)};
        // The largest eigenvalue follows from the traces of the matrix and of its square, if only two are large.
        const Four trace = (own[0] + own[1]) + (own[2] + own[3]);
        const Four squares = (own[0] * own[0] + own[1] * own[1]) + (own[2] * own[2] + own[3] * own[3]) +
                             2.0F * ((next[0] * next[0] + next[1] * next[1]) + (next[2] * next[2] + next[3] * next[3]) +
                                     (far[0] * far[0] + far[1] * far[1]));
        const Four along = (trace + square_root(most_of(2.0F * squares - trace * trace, Four{}))) * 0.5F;
        return {along, trace - along};
    }

    /// Returns each channel's squared distances from its mean.
    [[nodiscard]] Four variances() const {
        const Moments all = (rows_[0][15] + rows_[1][15]) + (rows_[2][15] + rows_[3][15]);
        return all[1] - all[0] * all[0] / static_cast<float>(format::block_texels);
    }

private:
    static constexpr std::array<int, 16> nibble_counts = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

    /// For each row of the block, for each choice of its texels.
    std::array<std::array<Moments, 16>, format::block_side> rows_;
};

} // namespace kiln::pipeline
