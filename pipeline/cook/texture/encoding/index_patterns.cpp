#include "cook/texture/encoding/index_patterns.hpp"

#include "base/bytes.hpp"

namespace kiln::pipeline {
namespace {

using format::BlockFields;
using format::BlockType;

constexpr std::size_t pattern_capacity = 1024;
constexpr unsigned plain_bc7_mode = 6;

} // namespace

IndexPatterns::IndexPatterns(BlockType type) : type_(type) {}

IndexPatterns::Shares IndexPatterns::shares_of(std::uint64_t pattern) const {
    Shares shares{};
    for (std::size_t texel = 0; texel < format::block_texels; ++texel) {
        float share = 0.0F;
        if (type_ == BlockType::Bc7) {
            // The first index has three bits, above a p-bit.
            const std::uint64_t index = (pattern >> 4 * texel & 15U) >> (texel == 0 ? 1U : 0U);
            share = static_cast<float>(format::bc7_weight(static_cast<int>(index), 4)) / 64;
        } else {
            const std::size_t bits = type_ == BlockType::Bc1 ? 2 : 3;
            const std::uint64_t last = (1U << bits) - 1;
            const std::uint64_t index = pattern >> bits * texel & last;
            share = index < 2 ? static_cast<float>(index) : static_cast<float>(index - 1) / static_cast<float>(last);
        }
        shares[texel / 4][texel % 4] = share;
    }
    return shares;
}

std::size_t IndexPatterns::free_slot() {
    if (patterns_.size() < pattern_capacity) {
        patterns_.emplace_back();
        groups_.resize((patterns_.size() + 3) / 4);
        return patterns_.size() - 1;
    }
    // The one that has been unused for longest, among the next few.
    constexpr std::size_t compared = 8;
    const auto last_use = [this](std::size_t slot) { return groups_[slot / 4].last_uses[slot % 4]; };
    std::size_t oldest = next_victim_;
    for (std::size_t slot = next_victim_; slot < next_victim_ + compared; ++slot) {
        oldest = last_use(slot) < last_use(oldest) ? slot : oldest;
    }
    next_victim_ = (next_victim_ + compared) % pattern_capacity;
    slots_.erase(patterns_[oldest]);
    return oldest;
}

void IndexPatterns::learn(const BlockFields& fields) {
    if (type_ == BlockType::Bc7 && fields.mode() != plain_bc7_mode) {
        return;
    }
    const auto pattern = load<std::uint64_t>(fields.indices.data());
    if (!slots_.contains(pattern)) {
        const std::size_t slot = free_slot();
        slots_[pattern] = slot;
        patterns_[slot] = pattern;
        Shares shares = shares_of(pattern);
        const float mean = sum_of((shares[0] + shares[1]) + (shares[2] + shares[3])) / format::block_texels;
        Four squares{};
        for (Four& row : shares) {
            row -= mean;
            squares += row * row;
        }
        const float scale = sum_of(squares) > 1e-6F ? 1.0F / std::sqrt(sum_of(squares)) : 0.0F;
        for (std::size_t texel = 0; texel < format::block_texels; ++texel) {
            groups_[slot / 4].directions[texel][slot % 4] = shares[texel / 4][texel % 4] * scale;
        }
    }
    const std::size_t slot = slots_[pattern];
    groups_[slot / 4].last_uses[slot % 4] = clock_++;
}

std::span<const BlockFields> IndexPatterns::find(const Points& points, bool opaque, float lambda) {
    Line line = principal_line(points, all_texels);
    // In BC1 and BC4 the first endpoint must be the larger, so the shares must rise as the texels darken.
    const bool has_order = type_ != BlockType::Bc7;
    line.direction *= line.direction[0] + line.direction[1] / 8 > 0.0F ? -1.0F : 1.0F;
    std::array<Four, format::block_texels> places{};
    for (std::size_t texel = 0; texel < places.size(); ++texel) {
        places[texel] = Four{} + line.places_of(points[texel / 4])[texel % 4];
    }
    std::array<std::pair<float, std::size_t>, most_found> best;
    best.fill({1e30F, 0});
    for (std::size_t index = 0; index < groups_.size(); ++index) {
        const Group& group = groups_[index];
        const auto row = [&](std::size_t first) {
            return (group.directions[first] * places[first] + group.directions[first + 1] * places[first + 1]) +
                   (group.directions[first + 2] * places[first + 2] + group.directions[first + 3] * places[first + 3]);
        };
        const Four along = (row(0) + row(4)) + (row(8) + row(12));
        const Four explained = along * (has_order ? most_of(along, Four{}) : along);
        // The bits of a float are about its logarithm.
        const auto age = std::bit_cast<FourWholes>(simd::convert<Four>(clock_ - group.last_uses));
        const Four scores = simd::convert<Four>(age - (127 << 23)) * (lambda * 0x1p-23F) - explained;
        const auto is_better = std::bit_cast<std::array<std::uint64_t, 2>>(scores < best.back().first);
        for (std::size_t lane = 0; (is_better[0] | is_better[1]) != 0 && lane < 4; ++lane) {
            if (const std::pair own(scores[lane], 4 * index + lane);
                own < best.back() && own.second < patterns_.size()) {
                auto* place = std::ranges::upper_bound(best, own);
                std::move_backward(place, best.end() - 1, best.end());
                *place = own;
            }
        }
    }
    const std::size_t count = std::min(patterns_.size(), most_found);
    for (std::size_t index = 0; index < count; ++index) {
        found_[index] = fitted(patterns_[best[index].second], points, opaque);
    }
    return std::span(found_).first(count);
}

BlockFields IndexPatterns::fitted(std::uint64_t pattern, const Points& points, bool opaque) const {
    const Shares shares = shares_of(pattern);
    const auto sum = [](const auto& term) { return sum_of((term(0) + term(1)) + (term(2) + term(3))); };
    const float mean_share = sum([&](int row) { return shares[row]; }) / format::block_texels;
    const float variance = sum([&](int row) { return (shares[row] - mean_share) * (shares[row] - mean_share); });
    Four mean{};
    Four span{};
    for (int channel = 0; channel < 4; ++channel) {
        mean[channel] = sum([&](int row) { return points[row][channel]; }) / format::block_texels;
        span[channel] = sum([&](int row) { return points[row][channel] * (shares[row] - mean_share); });
    }
    span /= variance + 1e-4F;

    BlockFields fields{.head = type_ == BlockType::Bc7 ? std::uint8_t{plain_bc7_mode} : std::uint8_t{0}};
    std::memcpy(fields.indices.data(), &pattern, sizeof pattern);
    const auto& bits = shape_of(type_, fields.mode()).bits;
    const Four last = simd::convert<Four>(FourWholes{1 << bits[0], 1 << bits[1], 1 << bits[2], 1 << bits[3]} - 1);
    const Four step = type_ == BlockType::Bc7 ? Four{} + 2.0F : 255.0F / most_of(last, Four{} + 1.0F);
    const Four low_bit = Four{} + (type_ == BlockType::Bc7 && opaque ? 1.0F : 0.0F);
    fields.head |= type_ == BlockType::Bc7 && opaque ? 0x30 : 0;
    // With these indices, the error is that of the mean and that of the span. Each end may round either way.
    const std::array below = {truncated((clamped(mean - span * mean_share, 1.0F, 255.0F) - low_bit) / step),
                              truncated((clamped(mean + span * (1 - mean_share), 1.0F, 255.0F) - low_bit) / step)};
    Four least = Four{} + 1e30F;
    std::array<Four, 2> stored{};
    for (const auto& [first_up, second_up] : {std::pair(0.0F, 0.0F), {1.0F, 1.0F}, {1.0F, 0.0F}, {0.0F, 1.0F}}) {
        const Four first = least_of(below[0] + first_up, last);
        const Four second = least_of(below[1] + second_up, last);
        const Four span_miss = (second - first) * step - span;
        const Four mean_miss = (first + (second - first) * mean_share) * step + low_bit - mean;
        const Four error = mean_miss * mean_miss * float{format::block_texels} + span_miss * span_miss * variance;
        stored = {select(error < least, first, stored[0]), select(error < least, second, stored[1])};
        least = least_of(least, error);
    }
    for (std::size_t channel = 0; channel < 4; ++channel) {
        fields.values[0][channel] = {static_cast<std::uint8_t>(stored[0][channel]),
                                     static_cast<std::uint8_t>(stored[1][channel])};
    }
    return fields;
}

} // namespace kiln::pipeline
