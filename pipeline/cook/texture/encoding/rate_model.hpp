#pragma once

#include <unordered_map>

#include "base/bytes.hpp"
#include "base/portable_math.hpp"
#include "format/block_fields.hpp"

namespace kiln::pipeline {

/// Estimates the bits that zstd spends on blocks in a pack's streams. It learns from the blocks that it is shown.
class RateModel {
public:
    /// What a match costs, besides the logarithm of how many blocks back it lies.
    static constexpr float match_bits = 9.0F;

    explicit RateModel(format::BlockType type) : type_(type) {
        for (std::size_t stream = 0; stream < counts_.size(); ++stream) {
            const bool is_residual = stream >= format::FirstResiduals && stream < format::FirstIndices;
            for (std::size_t value = 0; value < counts_[stream].size(); ++value) {
                counts_[stream][value] = is_residual ? 64.0F / static_cast<float>(4 + value * value) : 1.0F;
                totals_[stream] += counts_[stream][value];
            }
        }
    }

    [[nodiscard]] float bits_of(std::size_t stream, std::uint8_t value) const {
        // A Huffman code has at least one bit, but runs are cheaper.
        return std::max(portable::rough_log2(totals_[stream] / counts_[stream][value]), 0.7F);
    }

    /// Returns the bits of all but the indices. The fields must hold residuals.
    [[nodiscard]] float endpoint_bits(const format::BlockFields& fields) const {
        float bits = 0.0F;
        fields.each_symbol(type_, [&](std::size_t stream, std::uint8_t value) { bits += bits_of(stream, value); });
        return bits;
    }

    [[nodiscard]] float index_bits(const format::BlockFields& fields) const {
        float bits = 0.0F;
        for (std::size_t byte = 0; byte < shape_of(type_, fields.mode()).index_bytes(); ++byte) {
            bits += bits_of(format::FirstIndices + fields.mode(), std::to_integer<std::uint8_t>(fields.indices[byte]));
        }
        const auto seen = last_uses_.find(key_of(fields));
        return seen == last_uses_.end() ? bits
                                        : std::min(bits, match_bits + portable::rough_log2(static_cast<float>(
                                                                          clocks_[fields.mode()] - seen->second)));
    }

    void learn(std::size_t stream, std::uint8_t value) {
        ++counts_[stream][value];
        ++totals_[stream];
    }

    /// The fields must hold residuals.
    void learn(const format::BlockFields& fields) {
        fields.each_symbol(type_, [this](std::size_t stream, std::uint8_t value) { learn(stream, value); });
        const bool is_new = last_uses_.insert_or_assign(key_of(fields), clocks_[fields.mode()]++).second;
        for (std::size_t byte = 0; is_new && byte < shape_of(type_, fields.mode()).index_bytes(); ++byte) {
            learn(format::FirstIndices + fields.mode(), std::to_integer<std::uint8_t>(fields.indices[byte]));
        }
    }

private:
    [[nodiscard]] static std::uint64_t key_of(const format::BlockFields& fields) {
        const std::uint64_t rest = load<std::uint16_t>(&fields.indices[8]) * 8U + fields.mode();
        return load<std::uint64_t>(fields.indices.data()) + rest * 0x9E3779B97F4A7C15U;
    }

    format::BlockType type_;
    std::array<std::array<float, 256>, format::BlockStreamCount> counts_{};
    std::array<float, format::BlockStreamCount> totals_{};
    /// For each mode, how many blocks its stream of indices has; and when each list of indices was last among them.
    std::array<std::uint32_t, 8> clocks_{};
    std::unordered_map<std::uint64_t, std::uint32_t> last_uses_;
};

} // namespace kiln::pipeline
