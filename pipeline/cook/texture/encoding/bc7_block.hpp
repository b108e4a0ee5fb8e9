#pragma once

#include "cook/texture/encoding/block_encoding.hpp"
#include "cook/texture/encoding/line_fit.hpp"

namespace kiln::pipeline {

/// The fields of a BC7 block, and their error.
struct Bc7Block {
    int mode = 6;
    int partition = 0;
    /// In modes 4 and 5: 0, or one more than the channel that changes places with alpha.
    int rotation = 0;
    /// In mode 4: whether the colour has the indices of three bits.
    bool has_fine_color = false;
    /// One for each subset. In modes 4 and 5, the colour and then the alpha.
    std::array<LineFit, 3> lines{};

    [[nodiscard]] float error() const { return lines[0].error + lines[1].error + lines[2].error; }
    [[nodiscard]] bool has_own_alpha() const { return format::bc7_modes[mode].alpha_index_bits > 0; }
    [[nodiscard]] int line_count() const { return has_own_alpha() ? 2 : format::bc7_modes[mode].subsets; }
    [[nodiscard]] TexelMask texels_of(int line) const;
    /// `opaque` says that every alpha must decode to 255.
    [[nodiscard]] LineFormat format_of(int line, bool opaque) const;

    /// Fits each line with `fit_line`. The points must have been rotated.
    void fit(const Points& points, bool opaque);
    void write(BitWriter& bits) const;
};

/// Returns the texels in one of the three subsets of a partition.
[[nodiscard]] TexelMask triple_subset(int partition, int subset);

/// Tries many modes and partitions, and returns the best, or `start`. `has_few_colors` says that a subset's texels are
/// likely to lie at its two ends, as in pixel art.
[[nodiscard]] Bc7Block search_bc7(const Points& points, bool opaque, bool has_few_colors, const Bc7Block& start);

} // namespace kiln::pipeline
