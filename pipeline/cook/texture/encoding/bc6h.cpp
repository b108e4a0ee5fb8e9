// BC6H interpolates the bits of half floats, which are nearly their logarithms, so its lines are fitted to those. An
// error there counts by how much of its texel's light it changes.

#include <algorithm>

#include <glm/gtc/packing.hpp>

#include "cook/texture/encoding/block_encoding.hpp"
#include "cook/texture/encoding/moment_table.hpp"

namespace kiln::pipeline {
namespace {

using format::Bc6hMode;

/// Two for each subset, in the 16 bits in which they are interpolated.
using WideEnds = std::array<Four, 4>;

struct Bc6hBlock {
    const Bc6hMode* mode = nullptr;
    int partition = 0;
    /// At the mode's precision.
    std::array<glm::ivec3, 4> endpoints{};
    std::array<std::uint8_t, format::block_texels> indices{};
    float error = 1e30F;

    void write(BitWriter& bits) const {
        bits.put(mode->code, mode->code_bits());
        for (const format::Bc6hField& field : mode->fields) {
            const int base = field.endpoint > 0 && mode->has_deltas() ? endpoints[0][field.channel] : 0;
            bits.put((endpoints[field.endpoint][field.channel] - base) >> field.first_bit, field.count);
        }
        bits.put(partition, mode->subsets == 2 ? 5 : 0);
        for (int texel = 0; texel < format::block_texels; ++texel) {
            const bool is_anchor = texel == 0 || (mode->subsets == 2 && texel == format::bc7_anchors[partition]);
            bits.put(indices[texel], mode->index_bits() - (is_anchor ? 1 : 0));
        }
    }
};

class Bc6hEncoder {
public:
    explicit Bc6hEncoder(const format::HalfBlock& texels) {
        for (std::size_t texel = 0; texel < texels.size(); ++texel) {
            const glm::u16vec3 halves(texels[texel][0], texels[texel][1], texels[texel][2]);
            const glm::vec3 light = glm::unpackHalf(halves);
            const float peak = std::max({light.r, light.g, light.b, 1e-7F});
            for (int channel = 0; channel < 3; ++channel) {
                wide_[texel][channel] = (static_cast<float>(halves[channel]) + 0.5F) * (64.0F / 31.0F);
                const float share = light[channel] / peak;
                weights_[texel][channel] = least_weight + share;
                points_[texel / 4][channel][texel % 4] = wide_[texel][channel] / point_scale;
            }
        }
    }

    [[nodiscard]] Bc6hBlock encode(Effort effort) {
        // Two lines cannot gain on an error under this, as their endpoints are coarser.
        constexpr float good_enough = 4000.0F;
        try_partition(1, 0, effort);
        if (best_.error > good_enough) {
            const std::array<std::pair<float, int>, 32> ranked = ranked_partitions();
            for (const auto& [estimate, partition] : std::span(ranked).first(effort == Effort::Best ? 4 : 1)) {
                try_partition(2, partition, effort);
            }
        }
        return best_;
    }

private:
    /// Brings the values into the range that the fitting of lines is made for.
    static constexpr float point_scale = 256.0F;
    static constexpr float least_weight = 0.02F;

    [[nodiscard]] static TexelMask mask_of(int subsets, int partition, int subset) {
        return subsets == 1
                   ? all_texels
                   : static_cast<TexelMask>(format::bc7_partitions[partition] ^ (subset == 0 ? all_texels : 0));
    }

    [[nodiscard]] std::array<std::pair<float, int>, 32> ranked_partitions() const {
        const MomentTable table(points_);
        std::array<std::pair<float, int>, 32> ranked;
        for (int first = 0; first < std::ssize(ranked); first += 4) {
            Four estimates{};
            for (int subset = 0; subset < 2; ++subset) {
                const auto mask = [=](int lane) { return mask_of(2, first + lane, subset); };
                const Spread spread = table.spread_of({mask(0), mask(1), mask(2), mask(3)});
                estimates += spread.across + spread.along * 0.011F;
            }
            for (int lane = 0; lane < 4; ++lane) {
                ranked[first + lane] = {float{estimates[lane]}, first + lane};
            }
        }
        std::ranges::partial_sort(ranked, ranked.begin() + 4);
        return ranked;
    }

    /// Returns the ends of the texels' principal line. The one that is nearer to the anchor texel is first.
    [[nodiscard]] std::array<Four, 2> first_ends(TexelMask mask, int anchor) const {
        const Line line = principal_line(points_, mask);
        const auto place_of = [&](int texel) { return line.places_of(points_[texel / 4])[texel % 4]; };
        float least = 0.0F;
        float most = 0.0F;
        for (int texel = 0; texel < format::block_texels; ++texel) {
            least = (mask >> texel & 1) != 0 ? std::min(least, place_of(texel)) : least;
            most = (mask >> texel & 1) != 0 ? std::max(most, place_of(texel)) : most;
        }
        if (2 * place_of(anchor) > least + most) {
            std::swap(least, most);
        }
        return {(line.mean + line.direction * least) * point_scale, (line.mean + line.direction * most) * point_scale};
    }

    /// Returns whether the mode holds the differences between the ends. Else they are cut short.
    static bool quantize(const WideEnds& ends, Bc6hBlock& block) {
        const Bc6hMode& mode = *block.mode;
        bool fits = true;
        for (int end = 0; end < 2 * mode.subsets; ++end) {
            const Four cells = clamped(ends[end], 0.0F, 65535.0F) / static_cast<float>(1 << (16 - mode.endpoint_bits));
            for (int channel = 0; channel < 3; ++channel) {
                const int wanted = static_cast<int>(cells[channel]);
                const int base = block.endpoints[0][channel];
                const int reach = 1 << (mode.delta_bits[channel] - 1);
                block.endpoints[end][channel] =
                    end > 0 && mode.has_deltas() ? std::clamp(wanted, base - reach, base + reach - 1) : wanted;
                fits = fits && block.endpoints[end][channel] == wanted;
            }
        }
        return fits;
    }

    void choose_indices(Bc6hBlock& block) const {
        const Bc6hMode& mode = *block.mode;
        const int last = (1 << mode.index_bits()) - 1;
        block.error = 0.0F;
        for (int subset = 0; subset < mode.subsets; ++subset) {
            std::array<Four, 2> ends{};
            for (int value = 0; value < 6; ++value) {
                ends[value / 3][value % 3] = static_cast<float>(
                    format::bc6h_widen(block.endpoints[2 * subset + value / 3][value % 3], mode.endpoint_bits));
            }
            const Four span = ends[1] - ends[0];
            const int anchor = subset == 0 ? 0 : format::bc7_anchors[block.partition];
            for (unsigned left = mask_of(mode.subsets, block.partition, subset); left != 0; left &= left - 1) {
                const int texel = std::countr_zero(left);
                const Four pull = span * weights_[texel];
                const float along = sum_of((wide_[texel] - ends[0]) * pull) / std::max(sum_of(span * pull), 1e-3F);
                const int index =
                    std::min(portable::nearest_whole(std::clamp(along, 0.0F, 1.0F) * static_cast<float>(last)),
                             texel == anchor ? last / 2 : last);
                const Four miss = ends[0] + span * share_at(index, last) - wide_[texel];
                // A dim channel that comes out several times as bright is no longer dim.
                const Four weights =
                    least_of(weights_[texel] * (1.0F + most_of(miss, Four{}) / 2048.0F), Four{} + 2.0F);
                block.indices[texel] = static_cast<std::uint8_t>(index);
                block.error += sum_of(miss * miss * weights);
            }
        }
    }

    [[nodiscard]] static float share_at(int index, int last) {
        return static_cast<float>(last == 7 ? format::bc7_weight(index, 3) : format::bc7_weight(index, 4)) / 64.0F;
    }

    /// Moves the ends to where they are best for the block's indices, by weighted least squares.
    void refit(const Bc6hBlock& block, WideEnds& ends) const {
        const Bc6hMode& mode = *block.mode;
        for (int subset = 0; subset < mode.subsets; ++subset) {
            std::array<Four, 5> sums{};
            for (unsigned left = mask_of(mode.subsets, block.partition, subset); left != 0; left &= left - 1) {
                const int texel = std::countr_zero(left);
                const float share = share_at(block.indices[texel], (1 << mode.index_bits()) - 1);
                const Four offset = wide_[texel] - ends[2L * subset];
                const Four weight = weights_[texel];
                sums = {sums[0] + weight, sums[1] + weight * share, sums[2] + weight * (share * share),
                        sums[3] + weight * offset, sums[4] + weight * offset * share};
            }
            const Four total = most_of(sums[0], Four{} + 1e-6F);
            const Four variance = sums[2] - sums[1] * sums[1] / total;
            const Four span = select(variance > 1e-3F * total,
                                     (sums[4] - sums[1] * sums[3] / total) / most_of(variance, Four{} + 1e-9F),
                                     ends[2L * subset + 1] - ends[2L * subset]);
            ends[2L * subset] += (sums[3] - span * sums[1]) / total;
            ends[2L * subset + 1] = ends[2L * subset] + span;
        }
    }

    /// Tries the finest mode that holds the ends, and with more effort the one before it, which nearly does.
    [[nodiscard]] Bc6hBlock best_mode(int subsets, int partition, const WideEnds& ends, Effort effort) const {
        Bc6hBlock finer;
        for (const Bc6hMode& mode : format::bc6h_modes) {
            Bc6hBlock block{&mode, partition};
            if (mode.subsets != subsets) {
                continue;
            }
            if (quantize(ends, block)) {
                choose_indices(block);
                if (effort == Effort::Best && finer.mode != nullptr) {
                    choose_indices(finer);
                }
                return finer.error < block.error ? finer : block;
            }
            finer = block;
        }
        return finer;
    }

    void try_partition(int subsets, int partition, Effort effort) {
        WideEnds ends{};
        for (int subset = 0; subset < subsets; ++subset) {
            std::ranges::copy(
                first_ends(mask_of(subsets, partition, subset), subset == 0 ? 0 : format::bc7_anchors[partition]),
                ends.begin() + 2L * subset);
        }
        for (int round = 0; round < (effort == Effort::Best ? 3 : 2); ++round) {
            const Bc6hBlock block = best_mode(subsets, partition, ends, effort);
            best_ = block.error < best_.error ? block : best_;
            if (block.error > 2 * best_.error) {
                return;
            }
            refit(block, ends);
        }
    }

    /// Each has a texel's three channels.
    std::array<Four, format::block_texels> wide_{};
    std::array<Four, format::block_texels> weights_{};
    Points points_{};
    Bc6hBlock best_;
};

} // namespace

void encode_bc6h(const format::HalfBlock& texels, Effort effort, BitWriter& bits) {
    Bc6hEncoder(texels).encode(effort).write(bits);
}

} // namespace kiln::pipeline
