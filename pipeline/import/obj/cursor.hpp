#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kiln::pipeline::obj {

/// Reads the words of an OBJ or MTL line by line. A line ends at LF, CR or both, unless a backslash stands before that.
class Cursor {
public:
    explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

    [[nodiscard]] const char* position() const { return at_; }
    [[nodiscard]] bool at_end() const { return at_ == end_; }

    /// Skips blanks, and says whether anything but a comment is left on the line.
    bool has_word() {
        while (at_ != end_ && *at_ == ' ') {
            ++at_;
        }
        if (at_ != end_ && !is_plain(*at_) && *at_ != '\n') {
            skip_rare_blanks();
        }
        return at_ != end_ && *at_ != '\n' && *at_ != '\r' && *at_ != '#';
    }

    /// Whether the next character is not part of a word.
    [[nodiscard]] bool at_word_end() const {
        return at_ == end_ || *at_ == ' ' || *at_ == '\n' || (!is_plain(*at_) && at_rare_word_end());
    }

    /// Returns the next word, which is empty at the end of the line.
    std::string_view word() {
        has_word();
        const char* start = at_;
        while (!at_word_end()) {
            ++at_;
        }
        return {start, at_};
    }

    void skip(std::size_t count) { at_ += count; }

    /// Takes the character if it is next.
    bool take(char letter) {
        const bool found = at_ != end_ && *at_ == letter;
        at_ += found ? 1 : 0;
        return found;
    }

    /// Takes the digits that are next, with their sign and any commas between thousands. A number too large for any
    /// index comes out as one that is.
    std::optional<std::int64_t> integer() {
        constexpr std::int64_t too_large = std::int64_t{1} << 40;
        const char* start = at_;
        const bool negative = !take('+') && take('-');
        const char* digits = at_;
        std::int64_t value = 0;
        for (; at_ != end_ && (is_digit(*at_) || (at_ != digits && at_thousands_separator())); ++at_) {
            value = value < too_large && is_digit(*at_) ? 10 * value + (*at_ - '0') : value;
        }
        at_ = at_ == digits ? start : at_;
        return at_ == start ? std::nullopt : std::optional(negative ? -value : value);
    }

    /// Takes the next word if it is a number, which `has_word` must have found.
    std::optional<double> number();

    /// Takes numbers for as long as they are written plainly, with one blank before each, and returns their count.
    /// It is only faster than `number`.
    std::size_t plain_numbers(std::span<double> values);

    /// The rest of the line as UTF-8, without blanks at its ends. A `#` before a number starts no comment.
    std::string name();

    /// The last character of the line that is not a blank.
    [[nodiscard]] char last_of_line() const;

    /// Goes to the line's end. A comment ends there even after a backslash, with which a folder's path may end.
    void skip_comment();

    void next_line() {
        if (!take('\n')) {
            skip_rest_of_line();
        }
    }

private:
    /// True for nearly all that files hold, and false for all that may be a blank or an end.
    static bool is_plain(char letter) { return static_cast<signed char>(letter) > '#' && letter != '\\'; }

    static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

    /// Whether a comma, point or apostrophe is next, and then exactly three digits.
    [[nodiscard]] bool at_thousands_separator() const {
        return (*at_ == ',' || *at_ == '.' || *at_ == '\'') && std::find_if_not(at_ + 1, end_, is_digit) - at_ == 4;
    }

    /// Bytes of the blank that is next, which may be a backslash and the line end that it hides.
    [[nodiscard]] std::size_t blank_size() const;
    [[nodiscard]] bool at_rare_word_end() const;
    void skip_rare_blanks();
    void skip_rest_of_line();

    const char* at_;
    const char* end_;
};

/// A number as exporters write it: also with a plus, a decimal comma, or as a C library prints what is not a number.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// The start of the first line that begins at or after `offset`, or the text's size.
[[nodiscard]] std::size_t line_start_after(std::string_view text, std::size_t offset);

} // namespace kiln::pipeline::obj
