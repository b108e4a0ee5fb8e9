#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include <fast_float/fast_float.h>

#include "base/text.hpp"
#include "import/fbx/records.hpp"

namespace kiln::pipeline::fbx {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return static_cast<unsigned char>(letter) > ' ' &&
           std::string_view(",:;{}\"").find(letter) == std::string_view::npos;
}

std::size_t word_length(std::string_view text) {
    return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin());
}

/// From the first line, "; FBX 6.1.0 project file", or 0.
std::int64_t version_in_comment(std::string_view text) {
    constexpr std::string_view start = "; FBX ";
    const std::string_view number = text.starts_with(start) ? text.substr(start.size(), 3) : "";
    return number.size() == 3 && is_digit(number[0]) && is_digit(number[2])
               ? 1000 * (number[0] - '0') + 100 * (number[2] - '0')
               : 0;
}

/// An exporter that follows its machine's locale writes 1.5 as 1,5, which reads as two whole numbers.
void refuse_decimal_commas(Record property) {
    const std::size_t flags = property.name() == "P" ? 3 : 2;
    if (property.values().size() <= flags || property.text(flags).find('U') != std::string_view::npos) {
        return;
    }
    const std::span<const Value> values = property.values().subspan(flags + 1);
    const std::string_view type = property.text(1);
    const bool has_too_many = type.starts_with("Lcl ") || type == "Vector3D" || type == "Vector" ? values.size() > 3
                              : type == "Color" || type == "ColorRGB"
                                  ? values.size() > 4 || (values.size() == 4 && values[3].real() > 1)
                                  : (type == "double" || type == "Number") && values.size() == 2;
    if (has_too_many &&
        std::ranges::all_of(values, [](const Value& value) { return value.type == Value::Type::Integer; })) {
        property.fail_here(
            fmt::format("named '{}' has {} values, which is too many, as if it were written with decimal commas",
                        excerpt(property.text()), values.size()));
    }
}

class AsciiParser {
public:
    AsciiParser(std::string_view text, const Limits& limits) : rest_(text), limits_(limits), tree_{.file = text} {}

    RecordTree parse() && {
        // An older file may not even follow today's grammar.
        tree_.version = version_in_comment(rest_);
        if (tree_.version != 0 && tree_.version < 6000) {
            check_version(tree_.version);
        }
        const std::uint32_t root = tree_.open(rest_.substr(0, 0));
        while (has_more()) {
            read_record(1);
        }
        tree_.close(root);
        tree_.version = tree_.root()["FBXHeaderExtension"]["FBXVersion"].integer(0, tree_.version);
        return std::move(tree_);
    }

private:
    /// Skips blanks and comments.
    bool has_more() {
        while (!rest_.empty() && (static_cast<unsigned char>(rest_[0]) <= ' ' || rest_[0] == ';')) {
            rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
        }
        return !rest_.empty();
    }

    bool take(char letter) {
        const bool found = has_more() && rest_[0] == letter;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view take_text(std::size_t length) {
        const std::string_view text = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return text;
    }

    /// Takes all up to `last`, and that too.
    std::string_view take_until(char last) {
        const std::size_t length = rest_.find(last);
        if (length == std::string_view::npos) {
            fail_cut_short();
        }
        return take_text(length + 1).substr(0, length);
    }

    [[noreturn]] void fail_cut_short() const {
        throw Failure(Code::FileTruncated, "the file is cut short: it ends inside a record; copy or export it again",
                      {.line = LineCounter(tree_.file).line_at(tree_.file.size())});
    }

    [[noreturn]] void fail_expecting(std::string_view what) const {
        if (trim(rest_.substr(word_length(rest_))).empty() && !rest_.starts_with('}')) {
            fail_cut_short();
        }
        tree_.fail_at(rest_, fmt::format("{} should come before '{}'", what,
                                         excerpt(rest_.substr(0, rest_.find_first_of("\r\n")))));
    }

    [[nodiscard]] bool at_record() const {
        return word_length(rest_) > 0 && rest_.substr(word_length(rest_)).starts_with(':');
    }

    void read_record(std::size_t depth) {
        if (!at_record()) {
            fail_expecting("a record's name and colon");
        }
        limits_.nesting.check(depth, "records one inside another");
        const std::uint32_t entry = tree_.open(take_until(':'));
        read_values();
        if (const Record record(tree_, entry); record.name() == "P" || record.name() == "Property") {
            refuse_decimal_commas(record);
        }
        if (take('{')) {
            while (!take('}')) {
                read_record(depth + 1);
            }
        } else if (!has_more() && tree_.entries[entry].value_count == 0) {
            fail_cut_short();
        }
        tree_.close(entry);
    }

    /// A list may start or end with a comma, and go on over lines.
    void read_values() {
        take(',');
        do {
            if (!has_more() || rest_[0] == '{' || rest_[0] == '}' || at_record()) {
                return;
            }
            tree_.add(read_value());
        } while (take(','));
    }

    Value read_value() {
        if (take('"')) {
            return {.type = Value::Type::Text, .bytes = take_until('"')};
        }
        if (take('*')) {
            return read_array();
        }
        if (word_length(rest_) == 0) {
            fail_expecting("a value");
        }
        // A bare word, such as a letter among an old take's keys, is text.
        const std::string_view word = take_text(word_length(rest_));
        Value value;
        return parse_number(word, value) == word.size() ? value : Value{.type = Value::Type::Text, .bytes = word};
    }

    /// `*3 { a: 1,2,3 }`
    Value read_array() {
        const std::string_view start = rest_;
        Value count;
        rest_.remove_prefix(parse_number(rest_, count));
        if (!take('{')) {
            fail_expecting("an array's opening brace");
        }
        if (has_more() && at_record()) {
            take_until(':');
        }
        const std::string_view numbers = take_until('}');
        if (count.integer() < 0 || count.integer() > std::min<std::int64_t>((std::ssize(numbers) + 1) / 2,
                                                                            std::numeric_limits<std::int32_t>::max())) {
            tree_.fail_at(start, fmt::format("an array claims {} numbers, which its {} bytes cannot hold",
                                             count.integer(), numbers.size()));
        }
        return {.type = Value::Type::TextArray, .count = static_cast<std::uint32_t>(count.integer()), .bytes = numbers};
    }

    std::string_view rest_;
    const Limits& limits_;
    RecordTree tree_;
};

} // namespace

std::size_t parse_number(std::string_view text, Value& value) {
    const char* const end = text.data() + text.size();
    const char* const start = text.data() + (text.starts_with('+') ? 1 : 0);
    const auto [whole_end, whole_error] = std::from_chars(start, end, value.bits);
    if (whole_error == std::errc() && (whole_end == end || !is_in_word(*whole_end))) {
        value.type = Value::Type::Integer;
        return static_cast<std::size_t>(whole_end - text.data());
    }
    double real = 0.0;
    const auto [real_end, real_error] = fast_float::from_chars(start, end, real);
    if (real_error == std::errc::invalid_argument) {
        return 0;
    }
    // Windows prints what is not a number as 1.#QNAN or -nan(ind).
    const bool broken = real_end != end && (*real_end == '#' || *real_end == '(');
    value.type = Value::Type::Real;
    value.bits = std::bit_cast<std::int64_t>(broken ? std::numeric_limits<double>::quiet_NaN() : real);
    return broken ? word_length(text) : static_cast<std::size_t>(real_end - text.data());
}

RecordTree parse_ascii(std::string_view text, const Limits& limits) {
    return AsciiParser(text, limits).parse();
}

} // namespace kiln::pipeline::fbx
