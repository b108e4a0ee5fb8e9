// The candidates for a block are its neighbours, simpler modes, and recent patterns of indices with endpoints of its
// own. The best one's endpoints are then moved towards those that a pack predicts.

#include "cook/texture/encoding/block_rewriter.hpp"

#include "cook/texture/encoding/bc7_block.hpp"
#include "cook/texture/encoding/index_patterns.hpp"
#include "cook/texture/encoding/rate_model.hpp"

namespace kiln::pipeline {
namespace {

using format::BlockFields;
using format::BlockType;
using format::TexelBlock;

using BlockBytes = std::array<std::byte, 16>;

TexelBlock decoded_block(BlockType type, const BlockBytes& bytes) {
    TexelBlock texels{};
    if (type == BlockType::Bc4) {
        format::decode_bc4(bytes.data(), 0, texels);
    } else {
        (type == BlockType::Bc1 ? format::decode_bc1 : format::decode_bc7)(bytes.data(), texels);
    }
    return texels;
}

/// Returns the variance of the texels around the plane that fits them best, in their roughest channel. Such detail
/// hides errors, and a gradient does not.
float roughness_of(const Points& points) {
    const Four offsets = {-1.5F, -0.5F, 0.5F, 1.5F};
    float roughest = 0.0F;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        std::array<Four, 3> sums{};
        for (std::size_t row = 0; row < points.size(); ++row) {
            const Four values = points[row][channel] - points[0][channel][0];
            sums = {sums[0] + values, sums[1] + values * offsets[row], sums[2] + values * values};
        }
        const glm::vec3 fit(sum_of(sums[0]), sum_of(sums[0] * offsets), sum_of(sums[1]));
        roughest = std::max(roughest, (sum_of(sums[2]) - glm::dot(fit, fit / glm::vec3(16, 20, 20))) / 16);
    }
    return roughest;
}

/// Judges the candidates for one block.
class Distortion {
public:
    Distortion(BlockType type, const TexelBlock& source, const BlockBytes& plain) : type_(type), source_(source) {
        const TexelBlock decoded = decoded_block(type, plain);
        const std::size_t guarded = type == BlockType::Bc4 ? 0 : 3;
        for (std::size_t texel = 0; texel < source.size(); ++texel) {
            if (type == BlockType::Bc1) {
                source_[texel] =
                    source[texel][3] < 128 ? Texel{} : Texel{source[texel][0], source[texel][1], source[texel][2], 255};
            }
            const std::uint8_t value = source_[texel][guarded];
            exact_[texel][guarded] = (value == 0 || value == 255) && decoded[texel][guarded] == value ? 255 : 0;
        }
    }

    [[nodiscard]] float of(const BlockBytes& bytes) const {
        using Flat = std::array<std::uint8_t, sizeof(TexelBlock)>;
        const auto decoded = std::bit_cast<Flat>(decoded_block(type_, bytes));
        const auto source = std::bit_cast<Flat>(source_);
        const auto exact = std::bit_cast<Flat>(exact_);
        int sum = 0;
        std::uint8_t broken = 0;
        for (std::size_t index = 0; index < decoded.size(); ++index) {
            const auto miss = static_cast<std::int16_t>(decoded[index] - source[index]);
            sum += miss * miss;
            broken |= static_cast<std::uint8_t>((decoded[index] ^ source[index]) & exact[index]);
        }
        return broken != 0 ? 1e30F : static_cast<float>(sum);
    }

private:
    BlockType type_;
    TexelBlock source_;
    /// 255 for each value that must not change.
    TexelBlock exact_{};
};

class BlockRewriter {
public:
    BlockRewriter(const BlockStrip& strip, BitPrice price)
        : strip_(strip),
          type_(strip.format == TextureFormat::Bc7   ? BlockType::Bc7
                : strip.format == TextureFormat::Bc1 ? BlockType::Bc1
                                                     : BlockType::Bc4),
          columns_((strip.image.width + format::block_side - 1) / format::block_side),
          price_(price),
          rates_(type_),
          patterns_(type_) {}

    void run(std::span<std::byte> blocks) {
        const std::size_t stride = mip_size(strip_.format, 1, 1);
        // Equal texels get equal blocks, so that the repeats in an atlas still match.
        std::unordered_map<std::uint64_t, std::pair<std::size_t, TexelBlock>> earlier;
        for (std::size_t block = strip_.first_row * columns_; block < strip_.end_row * columns_; ++block) {
            std::byte* place = &blocks[block * stride + strip_.channel * size_of(type_)];
            const TexelBlock source = source_of(block);
            const auto [entry, is_new] =
                earlier.try_emplace(hash_bytes(std::as_bytes(std::span(source))).low, done_.size(), source);
            predicted_ = format::predict_color(colors_.data(), done_.size(), 1, columns_);
            BlockBytes plain{};
            std::memcpy(plain.data(), place, size_of(type_));
            accept(!is_new && entry->second.second == source ? done_[entry->second.first] : choose(source, plain));
            std::memcpy(place, done_.back().data(), size_of(type_));
        }
    }

private:
    struct Choice {
        BlockBytes bytes{};
        /// Residuals, unless the block repeats a neighbour.
        std::optional<BlockFields> fields;
        float index_bits = 0.0F;
        float cost = 1e30F;
    };

    [[nodiscard]] TexelBlock source_of(std::size_t block) const {
        TexelBlock texels =
            block_at(strip_.image, block % columns_ * format::block_side, block / columns_ * format::block_side);
        if (type_ == BlockType::Bc4) {
            std::ranges::for_each(texels, [this](Texel& texel) { texel = {texel[strip_.channel], 0, 0, 0}; });
        }
        return texels;
    }

    /// Returns the head that says which neighbour has these bytes, if one has.
    [[nodiscard]] std::optional<std::uint8_t> repeat_of(const BlockBytes& bytes) const {
        if (!done_.empty() && done_.back() == bytes) {
            return format::same_as_left;
        }
        return done_.size() >= columns_ && done_[done_.size() - columns_] == bytes
                   ? std::optional(format::same_as_above)
                   : std::nullopt;
    }

    void consider(const BlockBytes& bytes, const Distortion& distortion, Choice& best) const {
        Choice own{.bytes = bytes, .cost = distortion.of(bytes)};
        if (own.cost >= best.cost) {
            return;
        }
        if (const std::optional<std::uint8_t> head = repeat_of(bytes)) {
            own.cost += lambda_ * rates_.bits_of(format::Heads, *head);
        } else {
            BlockFields& fields = own.fields.emplace(BlockFields::split(type_, bytes.data()));
            fields.to_residuals(type_, predicted_);
            own.index_bits = rates_.index_bits(fields);
            own.cost += lambda_ * (own.index_bits + rates_.endpoint_bits(fields));
        }
        best = own.cost < best.cost ? own : best;
    }

    /// Tries each residual a step nearer to zero.
    void shrink_residuals(const Distortion& distortion, Choice& best) const {
        const format::BlockShape& shape = shape_of(type_, best.fields->mode());
        for (std::size_t value = 0; value < std::size_t{2} * shape.lines * shape.channels; ++value) {
            BlockFields fields = *best.fields;
            std::uint8_t& residual = fields.values[value / 2 / shape.channels][value / 2 % shape.channels][value % 2];
            // The bits hardly change with a step far from zero.
            constexpr int most_shrunk = 6;
            if (residual == 0 || residual > most_shrunk) {
                continue;
            }
            residual = residual <= 2 ? 0 : residual - 2;
            Choice own{.fields = fields, .index_bits = best.index_bits};
            own.cost = lambda_ * (own.index_bits + rates_.endpoint_bits(fields));
            fields.from_residuals(type_, predicted_);
            fields.join(type_, own.bytes.data());
            own.cost += distortion.of(own.bytes);
            best = own.cost < best.cost ? own : best;
        }
    }

    [[nodiscard]] BlockBytes choose(const TexelBlock& source, const BlockBytes& plain) {
        const Distortion distortion(type_, source, plain);
        const Points points = to_points(source);
        const bool opaque = std::ranges::all_of(source, [](const Texel& texel) { return texel[3] == 255; });
        constexpr float smooth_lambda = 0.15F;
        constexpr float masking = 1.5F;
        // A block that has an error already hides as much again.
        const float own_error = distortion.of(plain) / (type_ == BlockType::Bc4 ? 16.0F : 48.0F);
        lambda_ =
            std::min(price_.lambda, price_.strength * (smooth_lambda + own_error + masking * roughness_of(points)));
        Choice best{plain};
        consider(plain, distortion, best);
        for (const int mode : type_ == BlockType::Bc7 ? std::span<const int>(simple_modes) : std::span<const int>()) {
            Bc7Block block{mode};
            block.fit(points, opaque);
            if (block.error() < best.cost) {
                BitWriter bits;
                block.write(bits);
                consider(std::bit_cast<BlockBytes>(bits.words()), distortion, best);
            }
        }
        for (const BlockFields& fields : patterns_.find(points, opaque, lambda_)) {
            BlockBytes bytes{};
            fields.join(type_, bytes.data());
            consider(bytes, distortion, best);
        }
        if (best.fields) {
            shrink_residuals(distortion, best);
        }
        for (const std::size_t back : {std::size_t{1}, columns_}) {
            if (back <= done_.size()) {
                consider(done_[done_.size() - back], distortion, best);
            }
        }
        return best.bytes;
    }

    void accept(BlockBytes bytes) {
        BlockFields fields = BlockFields::split(type_, bytes.data());
        colors_.push_back(fields.color(type_));
        if (const std::optional<std::uint8_t> head = repeat_of(bytes)) {
            rates_.learn(format::Heads, *head);
        } else {
            patterns_.learn(fields);
            fields.to_residuals(type_, predicted_);
            rates_.learn(fields);
        }
        done_.push_back(bytes);
    }

    static constexpr std::array simple_modes = {6, 5};

    const BlockStrip& strip_;
    BlockType type_;
    std::size_t columns_;
    BitPrice price_;
    /// For the block at hand.
    float lambda_ = 0.0F;
    RateModel rates_;
    IndexPatterns patterns_;
    /// Of the strip's blocks so far.
    std::vector<BlockBytes> done_;
    std::vector<format::BlockColor> colors_;
    format::BlockColor predicted_{};
};

} // namespace

void rewrite_blocks(const BlockStrip& strip, BitPrice price, std::span<std::byte> blocks) {
    BlockRewriter(strip, price).run(blocks);
}

} // namespace kiln::pipeline
