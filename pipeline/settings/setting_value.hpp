#pragma once

// A setting's value, from kiln.toml or from a flag. What reads one throws BadValue if it is not what is needed.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kiln::pipeline {

/// The empty state is anything else that TOML can hold, such as a table.
using SettingValue =
    std::variant<std::monostate, bool, double, std::string, std::vector<std::string>, std::vector<double>>;

/// Its text completes a sentence about the setting: "must be true or false".
class BadValue : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[nodiscard]] bool to_bool(const SettingValue& value);
[[nodiscard]] double to_number(const SettingValue& value, double least, double most);
[[nodiscard]] std::int64_t to_integer(const SettingValue& value, std::int64_t least, std::int64_t most);
/// Without blanks at its ends.
[[nodiscard]] std::string to_text(const SettingValue& value);
/// A single text is a list of one.
[[nodiscard]] std::vector<std::string> to_list(const SettingValue& value);
/// The position of the value among `choices`, in any letter case.
[[nodiscard]] std::size_t to_choice(const SettingValue& value, std::span<const std::string_view> choices);

/// `choices` are in the order of the enum's values.
template <class Enum>
[[nodiscard]] Enum to_enum(const SettingValue& value, std::initializer_list<std::string_view> choices) {
    return static_cast<Enum>(to_choice(value, choices));
}

} // namespace kiln::pipeline
