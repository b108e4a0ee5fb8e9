#pragma once

#include "base/bytes.hpp"
#include "image/image.hpp"
#include "kiln/texture.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Collects a block's fields, lowest bit first.
class BitWriter {
public:
    void put(int value, int count) {
        const auto bits = static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << count) - 1);
        if (count > 0) {
            words_[position_ / 64] |= bits << (position_ % 64);
        }
        if (position_ < 64 && position_ + count > 64) {
            words_[1] |= bits >> (64 - position_);
        }
        position_ += count;
    }

    [[nodiscard]] ByteSpan bytes() const { return std::as_bytes(std::span(words_)).first(position_ / 8); }

private:
    std::array<std::uint64_t, 2> words_{};
    int position_ = 0;
};

/// Texels whose alpha is under one half become clear.
void encode_bc1(const format::TexelBlock& texels, Effort effort, BitWriter& bits);
void encode_bc4(const format::TexelBlock& texels, std::size_t channel, Effort effort, BitWriter& bits);
/// An opaque block stays exactly opaque, and a block of one colour is exact.
void encode_bc7(const format::TexelBlock& texels, Effort effort, BitWriter& bits);

/// One mip's bytes, on all threads. Blocks that reach past the image repeat its edge.
[[nodiscard]] Bytes encode_image(const Image& image, TextureFormat format, Effort effort);

} // namespace kiln::pipeline
