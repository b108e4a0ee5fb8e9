#include "import/obj/cursor.hpp"

#include <algorithm>
#include <limits>

#include <fast_float/fast_float.h>

#include "base/text.hpp"
#include "vectors.hpp"

namespace kiln::pipeline::obj {
namespace {

using namespace std::string_view_literals;

/// Bytes of the line end at the start of `text`.
std::size_t line_end_size(std::string_view text) {
    return text.starts_with("\r\n") ? 2 : text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

/// Whether the `#` that `text` starts with is as in "Material #25" or "Paint #ff0000", and starts no comment.
bool is_part_of_name(std::string_view text) {
    constexpr std::size_t color_digits = 6;
    const std::size_t next = text.find_first_not_of(' ', 1);
    const std::size_t hexadecimal = std::min(text.find_first_not_of("0123456789abcdefABCDEF", 1), text.size()) - 1;
    return (next != std::string_view::npos && text[next] >= '0' && text[next] <= '9') || hexadecimal >= color_digits;
}

} // namespace

std::size_t Cursor::blank_size() const {
    const std::string_view rest(at_, end_);
    if (rest.starts_with('\\')) {
        const std::size_t after = std::min(rest.find_first_not_of(" \t", 1), rest.size());
        const std::size_t line_end = line_end_size(rest.substr(after));
        return line_end > 0 || after == rest.size() ? after + line_end : 0;
    }
    // With the end-of-file mark of DOS, a no-break space, and a byte order mark where two files were joined.
    for (const std::string_view blank :
         {" "sv, "\t"sv, "\v"sv, "\f"sv, "\0"sv, "\x1A"sv, "\xC2\xA0"sv, "\xA0"sv, "\xEF\xBB\xBF"sv}) {
        if (rest.starts_with(blank)) {
            return blank.size();
        }
    }
    return 0;
}

bool Cursor::at_rare_word_end() const {
    const std::string_view rest(at_, end_);
    // In a number that Windows printed, as in 1.#QNAN, a # starts no comment.
    return *at_ == '\r' || blank_size() > 0 ||
           (*at_ == '#' && !rest.starts_with("#QNAN") && !rest.starts_with("#SNAN") && !rest.starts_with("#IN") &&
            !rest.starts_with("#R"));
}

void Cursor::skip_rare_blanks() {
    for (std::size_t size = blank_size(); size > 0; size = blank_size()) {
        at_ += size;
    }
}

void Cursor::skip_comment() {
    at_ = std::find_if(at_, end_, [](char letter) { return letter == '\n' || letter == '\r'; });
}

void Cursor::skip_rest_of_line() {
    while (has_word()) {
        word();
    }
    skip_comment();
    at_ += line_end_size({at_, end_});
}

// Flattened, since a call into fast_float for each number costs as much as parsing it.
KILN_FLATTEN std::size_t Cursor::plain_numbers(std::span<double> values) {
    const char* at = at_;
    std::size_t count = 0;
    while (count < values.size() && end_ - at > 1 && (*at == ' ' || *at == '\t')) {
        at += at[1] == ' ' ? 1 : 0; // 3ds Max writes two after the keyword.
        const auto [stop, error] = fast_float::from_chars(at + 1, end_, values[count]);
        if (error != std::errc() || stop == end_ || static_cast<unsigned char>(*stop) > ' ') {
            break;
        }
        at = stop;
        ++count;
    }
    at_ = at;
    return count;
}

std::optional<double> Cursor::number() {
    Cursor ahead = *this;
    const std::optional<double> value = parse_number(ahead.word());
    *this = value ? ahead : *this;
    return value;
}

std::string Cursor::name() {
    std::string text;
    bool after_blank = true;
    while (at_ != end_ && *at_ != '\n' && *at_ != '\r') {
        const std::string_view rest(at_, end_);
        if (after_blank && *at_ == '#' && !is_part_of_name(rest)) {
            break;
        }
        // Only these blanks are sure not to be part of a character.
        // A backslash right after a name ends a folder's path.
        after_blank = *at_ == ' ' || *at_ == '\t' || rest.starts_with("\xC2\xA0") ||
                      (after_blank && *at_ == '\\' && blank_size() > 0);
        text += after_blank || *at_ == '\x1A' ? ' ' : *at_;
        at_ += after_blank ? blank_size() : 1;
    }
    return std::string(trim(to_utf8(text)));
}

char Cursor::last_of_line() const {
    Cursor ahead = *this;
    char last = '\0';
    while (ahead.has_word()) {
        last = ahead.word().back();
    }
    return last;
}

std::optional<double> parse_number(std::string_view word) {
    double value = 0.0;
    const auto parses = [&value](std::string_view digits) {
        const auto [stop, error] = fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
        return error != std::errc::invalid_argument && stop == digits.data() + digits.size();
    };
    if (parses(word)) {
        return value;
    }
    std::string text = fold(word);
    if (text.find(".#") != std::string::npos || text.find(",#") != std::string::npos || text.find("nan") <= 1) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    text.erase(0, text.starts_with('+') ? 1 : 0);
    // A comma at the end separates numbers; one inside is a decimal comma. A `d` is Fortran's exponent.
    const bool suffixed = text.ends_with(',') || (text.ends_with('f') && !text.ends_with("inf"));
    text.resize(text.size() - (suffixed ? 1 : 0));
    // Of a point and a comma in one number, the first kind separates thousands.
    if (const std::size_t point = text.find('.'), comma = text.find(','); std::max(point, comma) != std::string::npos) {
        std::erase(text, point < comma ? '.' : ',');
    }
    std::replace(text.begin(), text.end(), ',', '.');
    std::replace(text.begin(), text.end(), 'd', 'e');
    return parses(text) ? std::optional(value) : std::nullopt;
}

std::size_t line_start_after(std::string_view text, std::size_t offset) {
    while (true) {
        const std::size_t end = text.find_first_of("\r\n", offset);
        if (end == std::string_view::npos) {
            return text.size();
        }
        offset = end + line_end_size(text.substr(end));
        const std::size_t content_end = end > 0 && text.substr(end - 1, 2) == "\r\n" ? end - 1 : end;
        if (const std::size_t last = text.substr(0, content_end).find_last_not_of(" \t");
            last == std::string_view::npos || text[last] != '\\') {
            return offset;
        }
    }
}

} // namespace kiln::pipeline::obj
