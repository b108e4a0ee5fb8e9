#pragma once

// The fields of a texture block of up to 16 bytes, lowest bit first. A field has at most 32 bits.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace kiln::format {

class BitReader {
public:
    /// `size` is 8 or 16.
    BitReader(const std::byte* block, std::size_t size) {
        std::memcpy(&low_, block, sizeof low_);
        if (size > sizeof low_) {
            std::memcpy(&high_, block + sizeof low_, sizeof high_);
        }
    }

    int take(int count) {
        const std::uint64_t value = low_ & ((std::uint64_t{1} << count) - 1);
        // In two steps, since a count may be 0.
        low_ = low_ >> count | high_ << (63 - count) << 1U;
        high_ >>= count;
        return static_cast<int>(value);
    }

private:
    std::uint64_t low_ = 0;
    std::uint64_t high_ = 0;
};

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

    /// Returns the whole bytes that are written.
    [[nodiscard]] std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(words_)).first(position_ / 8);
    }
    /// Returns all 128 bits. Those that are not written are 0.
    [[nodiscard]] const std::array<std::uint64_t, 2>& words() const { return words_; }

private:
    std::array<std::uint64_t, 2> words_{};
    int position_ = 0;
};

} // namespace kiln::format
