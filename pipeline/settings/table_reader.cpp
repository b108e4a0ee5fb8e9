#include "settings/table_reader.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::pipeline {

namespace {

/// Returns the offset just past the string that starts at `start`, or the end of its line if it is not closed.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    const std::string triple(3, text[start]);
    const std::string_view quote = std::string_view(triple).substr(text.substr(start).starts_with(triple) ? 0 : 2);
    std::size_t at = start + quote.size();
    while (at < text.size() && !text.substr(at).starts_with(quote) && (quote.size() > 1 || text[at] != '\n')) {
        at += text[at] == '\\' && quote[0] == '"' ? 2 : 1;
    }
    // A long string may end in further quotes of its own.
    return quote.size() > 1 ? std::min(text.find_first_not_of(quote[0], at), text.size()) : at + 1;
}

/// toml++ bounds the nesting of brackets but not that of dotted keys, and goes down one call for each part of those.
/// Returns the offset of a key with too many parts.
std::optional<std::size_t> find_deep_key(std::string_view text) {
    constexpr std::size_t most_dots = 16;
    std::size_t dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        dots = letter == '\n' || letter == '=' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
        if (dots > most_dots) {
            return at;
        }
        at = letter == '#' ? text.find('\n', at) : letter == '"' || letter == '\'' ? end_of_string(text, at) : at + 1;
    }
    return std::nullopt;
}

} // namespace

SettingValue value_of(const toml::node& node) {
    if (node.is_boolean()) {
        return node.value_or(false);
    }
    if (node.is_number()) {
        return node.is_integer() ? static_cast<double>(node.value_or(std::int64_t{0})) : node.value_or(0.0);
    }
    if (node.is_string()) {
        return node.value_or(std::string());
    }
    std::vector<std::string> texts;
    std::vector<double> numbers;
    const toml::array* array = node.as_array();
    for (std::size_t index = 0; array != nullptr && index < array->size(); ++index) {
        if (const toml::node& element = (*array)[index]; element.is_string()) {
            texts.push_back(element.value_or(std::string()));
        } else if (element.is_number()) {
            numbers.push_back(element.value_or(0.0));
        }
    }
    if (array != nullptr && texts.size() == array->size()) {
        return texts;
    }
    return array != nullptr && numbers.size() == array->size() ? SettingValue(numbers) : SettingValue();
}

SourceProperty to_property(std::string_view name, const SettingValue& value) {
    SourceProperty property{.name = std::string(name)};
    if (const auto* text = std::get_if<std::string>(&value)) {
        property.text = *text;
    } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        property.numbers = *numbers;
    } else if (const auto* number = std::get_if<double>(&value)) {
        property.numbers = {*number};
    } else if (const auto* flag = std::get_if<bool>(&value)) {
        property.numbers = {*flag ? 1.0 : 0.0};
        property.is_flag = true;
    } else {
        throw BadValue("must be text, true or false, a number, or a list of numbers");
    }
    return property;
}

toml::table parse_toml(std::string_view content, Code code, Diagnostics& diagnostics) {
    std::string storage;
    const std::string text = to_utf8(decode_text(content, storage));
    if (const std::optional<std::size_t> offset = find_deep_key(text)) {
        diagnostics.error(code, "this key has more dotted parts than any that kiln knows; correct it",
                          {.line = LineCounter(text).line_at(*offset)});
        return {};
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        diagnostics.error(code, fmt::format("this is not valid TOML: {}", error.description()),
                          {.line = error.source().begin.line});
        return {};
    }
}

void TableReader::error(const toml::source_region& where, std::string message) {
    diagnostics_.error(code_, std::move(message), {.line = where.begin.line});
}

void TableReader::each_key(const toml::node& node,
                           const std::function<void(std::string_view, const toml::node&)>& read) {
    const toml::table* table = node.as_table();
    if (table == nullptr) {
        throw BadValue("must be a table, as in { key = value }");
    }
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, value] : *table) {
        entries.emplace_back(&key, &value);
    }
    std::sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
        return left.first->source().begin < right.first->source().begin;
    });
    for (const auto& [key, value] : entries) {
        try {
            read(key->str(), *value);
        } catch (const BadValue& bad) {
            error(key->source(), fmt::format("'{}' {}", key->str(), bad.what()));
        }
    }
}

void TableReader::read_keys(const toml::node& table, const Keys& keys,
                            std::initializer_list<std::string_view> required) {
    each_key(table, [this, &keys](std::string_view name, const toml::node& value) {
        std::vector<std::string_view> known;
        for (const auto& [key, read] : keys) {
            if (key == name) {
                read(value);
                return;
            }
            known.push_back(key);
        }
        if (name == "exclude" && code_ == Code::Config) {
            throw BadValue("belongs at the top of the file, before the first [[rule]]");
        }
        throw BadValue(fmt::format("is an unknown key here; did you mean '{}'?", nearest(name, known)));
    });
    for (const std::string_view key : required) {
        require_key(table, key);
    }
}

void TableReader::require_key(const toml::node& table, std::string_view key) {
    if (!table.as_table()->contains(key)) {
        error(table.source(), fmt::format("this entry needs a '{}'", key));
    }
}

void TableReader::each_table(const toml::node& node, const std::function<void(const toml::node&)>& read) {
    const toml::array* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
        throw BadValue("must be a list of tables: write [[name]] with two brackets, or name = [{ ... }]");
    }
    std::for_each(array->begin(), array->end(), read);
}

} // namespace kiln::pipeline
