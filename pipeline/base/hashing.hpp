#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "kiln/hash.hpp"

namespace kiln::pipeline {

[[nodiscard]] inline Hash hash_text(std::string_view text) {
    return hash_bytes(as_bytes(text));
}

/// 32 digits, the high half first.
[[nodiscard]] std::string to_hex(const Hash& hash);

inline constexpr std::size_t frame_head_size = 24;

/// `content` after its length and hash, so that damage to it shows.
[[nodiscard]] std::string framed(std::string_view content);

/// Takes a frame off the front of `bytes`, and returns its content if it is whole.
[[nodiscard]] std::optional<std::string_view> take_frame(std::string_view& bytes);

} // namespace kiln::pipeline
