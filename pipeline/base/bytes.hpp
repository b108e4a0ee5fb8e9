#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/results.hpp"

namespace kiln::pipeline {

using Bytes = std::vector<std::byte>;
using ByteSpan = std::span<const std::byte>;

[[nodiscard]] inline std::string_view as_text(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline ByteSpan as_bytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

template <class Value>
void append(Bytes& bytes, const Value& value) {
    bytes.resize(bytes.size() + sizeof value);
    std::memcpy(bytes.data() + bytes.size() - sizeof value, &value, sizeof value);
}

/// Returns a number with its bytes in the opposite order.
template <class Number>
[[nodiscard]] Number byte_swapped(Number number) {
    auto bytes = std::bit_cast<std::array<std::byte, sizeof number>>(number);
    std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<Number>(bytes);
}

/// Returns the value that starts at `bytes`, which need not be aligned.
template <class Value>
[[nodiscard]] Value load(const std::byte* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

[[noreturn]] inline void fail_truncated(std::size_t size) {
    fail(Code::FileTruncated, "the file is cut short: it ends after {} bytes; copy or export it again", size);
}

/// Reads little-endian values from a file, and fails as "cut short" rather than read past its end.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes) : bytes_(bytes) {}

    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - offset_; }

    void seek(std::size_t offset) {
        offset_ = 0;
        take(offset);
    }

    void require(std::size_t count) const {
        if (count > remaining()) {
            fail_truncated(bytes_.size());
        }
    }

    ByteSpan take(std::size_t count) {
        require(count);
        offset_ += count;
        return bytes_.subspan(offset_ - count, count);
    }

    template <class Value>
    Value read() {
        return load<Value>(take(sizeof(Value)).data());
    }

    template <class Number>
    Number read_big_endian() {
        return byte_swapped(read<Number>());
    }

private:
    ByteSpan bytes_;
    std::size_t offset_ = 0;
};

} // namespace kiln::pipeline
