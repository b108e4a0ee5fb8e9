#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <utf8proc.h>
#include "base/limits.hpp"

namespace kiln::pipeline {
namespace {

using namespace std::string_view_literals;

const std::uint8_t* unsigned_data(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::string convert_to_utf8(std::string_view text, const char* charset) {
    Limit{"text that is not UTF-8", INT32_MAX / 4}.check(text.size(), "bytes");
    std::string result;
    icu::UnicodeString(text.data(), static_cast<std::int32_t>(text.size()), charset).toUTF8String(result);
    return result;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        std::int32_t code_point = 0;
        const auto size = utf8proc_iterate(unsigned_data(text), std::ssize(text), &code_point);
        if (size <= 0) {
            return false;
        }
        text.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replace = diagonal + (letter == right[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replace, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string_view decode_text(std::string_view file, std::string& storage) {
    const std::string_view start = file.substr(0, 4);
    UErrorCode status = U_ZERO_ERROR;
    const char* const charset =
        ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
    if (charset != nullptr && charset != "UTF-8"sv) {
        file = storage = convert_to_utf8(file, charset);
    }
    constexpr std::string_view mark = "\uFEFF";
    while (file.starts_with(mark)) {
        file.remove_prefix(mark.size());
    }
    return file;
}

std::size_t LineCounter::line_at(std::size_t offset) {
    if (offset < offset_) {
        *this = LineCounter(text_);
    }
    const std::string_view passed = text_.substr(0, offset);
    for (std::size_t at = passed.find('\n', offset_); at != std::string_view::npos; at = passed.find('\n', at + 1)) {
        ++line_;
    }
    for (std::size_t at = passed.find('\r', offset_); at != std::string_view::npos; at = passed.find('\r', at + 1)) {
        line_ += text_.substr(at + 1, 1) != "\n" ? 1 : 0;
    }
    offset_ = passed.size();
    return line_;
}

std::string to_utf8(std::string_view name) {
    return is_utf8(name) ? std::string(name) : convert_to_utf8(name, "windows-1252");
}

std::string fold(std::string_view name) {
    std::string text = to_utf8(name);
    if (std::all_of(text.begin(), text.end(), [](char letter) { return static_cast<std::uint8_t>(letter) < 0x80; })) {
        std::transform(text.begin(), text.end(), text.begin(), ascii_lower);
        return text;
    }
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
    std::uint8_t* folded = nullptr;
    const auto size = utf8proc_map(unsigned_data(text), std::ssize(text), &folded, options);
    const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(folded, std::free);
    return size < 0 ? text : std::string(reinterpret_cast<const char*>(folded), static_cast<std::size_t>(size));
}

std::string upper_case(std::string_view name) {
    const std::string valid = to_utf8(name);
    std::string result;
    for (std::string_view rest = valid; !rest.empty();) {
        std::int32_t code_point = 0;
        rest.remove_prefix(
            static_cast<std::size_t>(utf8proc_iterate(unsigned_data(rest), std::ssize(rest), &code_point)));
        std::array<std::uint8_t, 4> bytes{};
        result.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_toupper(code_point), bytes.data()));
    }
    return result;
}

bool equal_ignoring_ascii_case(std::string_view left, std::string_view right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [](char a, char b) { return ascii_lower(a) == ascii_lower(b); });
}

std::string_view trim(std::string_view text) {
    for (std::size_t size = 0; size != text.size();) {
        size = text.size();
        for (const std::string_view blank : {" "sv, "\t"sv, "\r"sv, "\n"sv, "\v"sv, "\f"sv, "\0"sv, "\xC2\xA0"sv}) {
            text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
            text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
        }
    }
    return text;
}

std::string printable(std::string_view text) {
    const std::string valid = to_utf8(text);
    std::string result;
    for (std::string_view rest = valid; !rest.empty();) {
        std::int32_t code_point = 0;
        const auto size =
            static_cast<std::size_t>(utf8proc_iterate(unsigned_data(rest), std::ssize(rest), &code_point));
        if (utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC) {
            result += fmt::format("\\x{:02x}", code_point);
        } else {
            result += rest.substr(0, size);
        }
        rest.remove_prefix(size);
    }
    return result;
}

std::string without_credentials(std::string_view text) {
    constexpr std::string_view separator = "://";
    std::string result;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        result += text.substr(0, at + separator.size());
        text.remove_prefix(at + separator.size());
        // With no @ this is npos + 1, which is 0.
        text.remove_prefix(text.substr(0, text.find(separator)).rfind('@') + 1);
        const std::string_view address = text.substr(0, text.find(' '));
        result += address.substr(0, address.find_first_of("?#"));
        text.remove_prefix(address.size());
    }
    return result.append(text);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    if (text.size() <= longest) {
        return to_utf8(text);
    }
    std::size_t end = longest;
    while (end > longest - 3 && (unsigned_data(text)[end] & 0xC0U) == 0x80) {
        --end;
    }
    return to_utf8(text.substr(0, end)) + "...";
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string folded = fold(excerpt(word));
    return *std::min_element(candidates.begin(), candidates.end(), [&](std::string_view left, std::string_view right) {
        return edit_distance(folded, fold(left)) < edit_distance(folded, fold(right));
    });
}

std::string join(std::span<const std::string_view> words, std::string_view separator) {
    std::string result;
    for (std::size_t index = 0; index < words.size(); ++index) {
        result.append(index == 0 ? "" : separator).append(words[index]);
    }
    return result;
}

} // namespace kiln::pipeline
