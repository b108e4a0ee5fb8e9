#include "settings/setting_value.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"

namespace kiln::pipeline {

bool to_bool(const SettingValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag;
    }
    throw BadValue("must be true or false, without quotes");
}

double to_number(const SettingValue& value, double least, double most) {
    if (const auto* number = std::get_if<double>(&value); number != nullptr && *number >= least && *number <= most) {
        return *number;
    }
    throw BadValue(fmt::format("must be a number from {} to {}", least, most));
}

std::int64_t to_integer(const SettingValue& value, std::int64_t least, std::int64_t most) {
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number >= static_cast<double>(least) && *number <= static_cast<double>(most) &&
        *number == std::floor(*number)) {
        return static_cast<std::int64_t>(*number);
    }
    throw BadValue(fmt::format("must be a whole number from {} to {}", least, most));
}

std::string to_text(const SettingValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return std::string(trim(*text));
    }
    throw BadValue("must be text in quotes");
}

std::vector<std::string> to_list(const SettingValue& value) {
    if (const auto* list = std::get_if<std::vector<std::string>>(&value)) {
        return *list;
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return {*text};
    }
    throw BadValue("must be text in quotes, or a list of such");
}

std::size_t to_choice(const SettingValue& value, std::span<const std::string_view> choices) {
    const auto* text = std::get_if<std::string>(&value);
    const auto found = text == nullptr ? choices.end() : std::find(choices.begin(), choices.end(), fold(trim(*text)));
    if (found == choices.end()) {
        throw BadValue("must be one of " + join(choices, ", "));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

} // namespace kiln::pipeline
