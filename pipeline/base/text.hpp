#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kiln::pipeline {

/// Returns a text file's content without its byte order mark. If the mark names another encoding than UTF-8, the text
/// is converted into `storage`. Any other file is returned in place.
[[nodiscard]] std::string_view decode_text(std::string_view file, std::string& storage);

/// Finds the lines of offsets into a text whose lines end in LF, CR or both. Rising offsets cost one pass in all.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : text_(text) {}

    /// From 1.
    [[nodiscard]] std::size_t line_at(std::size_t offset);

private:
    std::string_view text_;
    std::size_t offset_ = 0;
    std::size_t line_ = 1;
};

/// Returns `name` if it is valid UTF-8, and else converts it from Windows-1252, which includes Latin-1.
[[nodiscard]] std::string to_utf8(std::string_view name);

/// The form in which names are compared: letter case, the encoding and the way an accent is stored make no difference.
[[nodiscard]] std::string fold(std::string_view name);
/// The form in which Windows compares names: each character is made upper case by itself. Unlike `fold`, it keeps
/// "ß" apart from "ss".
[[nodiscard]] std::string upper_case(std::string_view name);

[[nodiscard]] constexpr char ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

[[nodiscard]] bool equal_ignoring_ascii_case(std::string_view left, std::string_view right);

/// Without blanks at either end, no-break spaces among them.
[[nodiscard]] std::string_view trim(std::string_view text);

/// UTF-8 with control characters written as escapes, so that a name cannot steer a terminal or start a line.
[[nodiscard]] std::string printable(std::string_view text);

/// Returns `text` without the `user:password@` and the query of any URL in it.
[[nodiscard]] std::string without_credentials(std::string_view text);

/// The start of `text`, short enough to quote in a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// The candidate that the fewest edits turn `word` into. There must be at least one.
[[nodiscard]] std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

[[nodiscard]] std::string join(std::span<const std::string_view> words, std::string_view separator);

} // namespace kiln::pipeline
