#include "base/base64.hpp"

#include <array>

namespace kiln::pipeline {

Bytes decode_base64(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
        values[static_cast<unsigned char>(digits[digit])] = static_cast<int>(digit);
    }
    Bytes bytes(text.size() / 4 * 3 + 2);
    std::byte* next = bytes.data();
    unsigned pending = 0;
    unsigned pending_bits = 0;
    for (const char letter : text) {
        if (const int value = values[static_cast<unsigned char>(letter)]; value >= 0) {
            pending = pending << 6U | static_cast<unsigned>(value);
            pending_bits += 6;
        } else if (letter == '=') {
            pending_bits = 0;
        }
        if (pending_bits >= 8) {
            pending_bits -= 8;
            *next++ = static_cast<std::byte>(pending >> pending_bits);
        }
    }
    bytes.resize(static_cast<std::size_t>(next - bytes.data()));
    return bytes;
}

} // namespace kiln::pipeline
