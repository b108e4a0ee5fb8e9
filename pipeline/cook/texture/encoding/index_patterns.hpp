#pragma once

#include <unordered_map>

#include "cook/texture/encoding/line_fit.hpp"
#include "format/block_fields.hpp"

namespace kiln::pipeline {

/// The lists of indices that recent blocks with one line have used. A block that uses one again costs zstd only a
/// match.
class IndexPatterns {
public:
    static constexpr std::size_t most_found = 3;

    explicit IndexPatterns(format::BlockType type);

    /// Notes the indices of a block, unless it is not of the mode with one plain line.
    void learn(const format::BlockFields& fields);

    /// Returns blocks with the patterns that promise the least error plus `lambda` times their bits, and with the
    /// endpoints that fit them. `opaque` says that every alpha must decode to 255.
    [[nodiscard]] std::span<const format::BlockFields> find(const Points& points, bool opaque, float lambda);

private:
    /// The second endpoint's share in each texel.
    using Shares = std::array<Four, format::block_side>;

    /// Four patterns side by side.
    struct Group {
        /// For each texel, its share less the mean one, scaled to unit length.
        std::array<Four, format::block_texels> directions{};
        FourWholes last_uses{};
    };

    [[nodiscard]] Shares shares_of(std::uint64_t pattern) const;
    [[nodiscard]] format::BlockFields fitted(std::uint64_t pattern, const Points& points, bool opaque) const;
    [[nodiscard]] std::size_t free_slot();

    format::BlockType type_;
    std::vector<Group> groups_;
    std::vector<std::uint64_t> patterns_;
    std::unordered_map<std::uint64_t, std::size_t> slots_;
    std::size_t next_victim_ = 0;
    std::int32_t clock_ = 0;
    std::array<format::BlockFields, most_found> found_;
};

} // namespace kiln::pipeline
