// Estimates the error of every mode and partition from the texels' moments. The most promising are fitted, and the best
// of those are refined by their exact decoded values.

#include <algorithm>
#include <bit>

#include "cook/texture/encoding/bc7_block.hpp"
#include "cook/texture/encoding/line_search.hpp"
#include "cook/texture/encoding/moment_table.hpp"

namespace kiln::pipeline {
namespace {

using format::block_side;

/// How many candidates are fitted with several subsets, how many with a channel apart, and how many are then refined.
constexpr std::size_t most_split = 4;
constexpr std::size_t most_separate = 3;
constexpr int most_refined = 2;

constexpr std::size_t partition_count = format::bc7_partitions.size();

struct Candidate {
    float estimate = 0.0F;
    int mode = 0;
    int partition = 0;
    int rotation = 0;
    bool has_fine_color = false;
};

/// The few candidates with the least estimates, in order.
class Shortlist {
public:
    void offer(const Candidate& candidate) {
        if (count_ == items_.size() && !(candidate.estimate < items_.back().estimate)) {
            return;
        }
        std::size_t place = std::min(count_, items_.size() - 1);
        for (; place > 0 && candidate.estimate < items_[place - 1].estimate; --place) {
            items_[place] = items_[place - 1];
        }
        items_[place] = candidate;
        count_ = std::min(count_ + 1, items_.size());
    }

    [[nodiscard]] std::span<const Candidate> items() const { return std::span(items_).first(count_); }

private:
    std::array<Candidate, most_split> items_;
    std::size_t count_ = 0;
};

/// The share of the spread along a line that indices of so many bits leave as error.
constexpr float index_share(int bits) {
    return bits == 2 ? 0.05F : bits == 3 ? 0.011F : 0.003F;
}

/// For each mode, about what rounding the endpoints adds to a block's error.
constexpr std::array<float, 8> rounding_errors = {70, 8, 60, 1, 25, 2, 2, 25};

/// `between_ends` is how much of the texels' spread is expected between the ends of their lines.
void list_partitions(const MomentTable& table, int subsets, std::span<const int> modes, float between_ends,
                     Shortlist& list) {
    std::array<Spread, partition_count / 4> spreads{};
    for (std::size_t group = 0; group < spreads.size(); ++group) {
        for (int subset = 0; subset < subsets; ++subset) {
            const auto mask = [&](std::size_t lane) {
                const std::size_t partition = 4 * group + lane;
                return subsets == 3
                           ? triple_subset(static_cast<int>(partition), subset)
                           : static_cast<TexelMask>(format::bc7_partitions[partition] ^ (subset == 0 ? all_texels : 0));
            };
            const Spread own = table.spread_of({mask(0), mask(1), mask(2), mask(3)});
            spreads[group] = {spreads[group].along + own.along, spreads[group].across + own.across};
        }
    }
    for (const int mode : modes) {
        const format::Bc7Mode& own = format::bc7_modes[mode];
        for (int group = 0; group < (1 << own.partition_bits) / 4; ++group) {
            const Four estimates = spreads[group].across +
                                   spreads[group].along * (between_ends * index_share(own.index_bits)) +
                                   rounding_errors[mode];
            for (int lane = 0; lane < 4; ++lane) {
                list.offer({estimates[lane], mode, 4 * group + lane});
            }
        }
    }
}

/// In modes 4 and 5, any one channel can have a line of its own.
void list_rotations(const MomentTable& table, Shortlist& list) {
    const std::array<Four, 4> used = {Four{0, 1, 1, 1}, Four{1, 0, 1, 1}, Four{1, 1, 0, 1}, Four{1, 1, 1, 0}};
    const Spread rest = table.spread_of({all_texels, all_texels, all_texels, all_texels}, &used);
    const Four apart = table.variances();
    for (int channel = 0; channel < 4; ++channel) {
        for (const auto& [mode, color_bits, alpha_bits] : {std::array{5, 2, 2}, {4, 2, 3}, {4, 3, 2}}) {
            // Sixteen texels fall less well on the levels than the few of a subset.
            const float of_indices =
                1.2F * (rest.along[channel] * index_share(color_bits) + apart[channel] * index_share(alpha_bits));
            list.offer({rest.across[channel] + of_indices + rounding_errors[mode], mode, 0, (channel + 1) % 4,
                        color_bits == 3});
        }
    }
}

Points rotated(Points points, int rotation) {
    for (std::size_t row = 0; row < block_side && rotation > 0; ++row) {
        std::swap(points[row][3], points[row][rotation - 1]);
    }
    return points;
}

/// In a smooth block most of the error is rounding, which another spread of the indices can often avoid.
int restarts_for(float error) {
    return error < 16 ? 10 : error < 150 ? 4 : 2;
}

/// Returns false if the alpha of an opaque block no longer decodes to 255.
bool refine(Bc7Block& block, const Points& points, bool opaque, int restarts) {
    const Points own = rotated(points, block.rotation);
    for (int line = 0; line < block.line_count(); ++line) {
        if (block.lines[line].error > 0.0F) {
            block.lines[line] =
                search_line(own, block.texels_of(line), block.format_of(line, opaque), block.lines[line], restarts);
        }
    }
    const auto is_full = [&](const glm::ivec4& end) {
        return end[block.rotation - 1] == (1 << format::bc7_modes[block.mode].color_bits) - 1;
    };
    return !opaque || block.rotation == 0 || std::ranges::all_of(block.lines[0].endpoints, is_full);
}

} // namespace

Bc7Block search_bc7(const Points& points, bool opaque, bool has_few_colors, const Bc7Block& start) {
    Bc7Block best = start;
    refine(best, points, opaque, 0);
    if (best.error() == 0.0F) {
        return best;
    }
    const MomentTable table(points);
    Shortlist separate;
    list_rotations(table, separate);
    Shortlist split;
    const float between_ends = has_few_colors ? 0.02F : 1.0F;
    list_partitions(table, 2, opaque ? std::span<const int>(std::array{1, 3}) : std::array{7}, between_ends, split);
    if (opaque && best.error() > 1.5F * rounding_errors[0]) {
        list_partitions(table, 3, std::array{0, 2}, between_ends, split);
    }
    std::array<Bc7Block, most_split + most_separate> fitted;
    std::size_t count = 0;
    float least = best.error();
    for (const std::span<const Candidate> list : {separate.items().first(most_separate), split.items()}) {
        for (const Candidate& candidate : list) {
            if (candidate.estimate < least) {
                Bc7Block& block = fitted[count++] = {candidate.mode, candidate.partition, candidate.rotation,
                                                     candidate.has_fine_color};
                block.fit(rotated(points, block.rotation), opaque);
                least = std::min(least, block.error());
            }
        }
    }
    for (int round = 0; round < most_refined && count > 0; ++round) {
        Bc7Block& block = *std::ranges::min_element(std::span(fitted).first(count), {}, &Bc7Block::error);
        // Refining seldom gains more than this.
        if (block.error() > 1.3F * best.error() + 8 || best.error() == 0.0F) {
            break;
        }
        best = refine(block, points, opaque, best.error() < 8 ? 1 : 0) && block.error() < best.error() ? block : best;
        block = fitted[--count];
    }
    Bc7Block last = best;
    return refine(last, points, opaque, restarts_for(best.error())) ? last : best;
}

} // namespace kiln::pipeline
