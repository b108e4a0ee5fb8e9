#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "settings/setting_value.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

enum class ValueKind { Switch, Number, Text, List };

/// A setting of one plain value. Each is both a key of a rule and a flag.
struct PlainSetting {
    /// The key; the flag has dashes for its underscores.
    std::string_view name;
    ValueKind kind = ValueKind::Switch;
    std::string_view help;
    void (*set)(Settings&, const SettingValue&) = nullptr;
};

/// A change to settings that is known to be valid.
using Change = std::function<void(Settings&)>;

[[nodiscard]] std::span<const PlainSetting> plain_settings();

/// Whether it is read from the rules that match an image, and not from those of the models that use the image.
[[nodiscard]] bool is_for_images(const PlainSetting& setting);

/// Throws BadValue if the value does not suit the setting.
[[nodiscard]] Change change_of(const PlainSetting& setting, const SettingValue& value);

/// Sets the limit of that name. Throws BadValue for another name, or a value past what the limit can be.
[[nodiscard]] Change limit_change(std::string_view name, const SettingValue& value);

/// Sets the budget of that name. Throws BadValue for another name.
[[nodiscard]] Change budget_change(std::string_view name, const SettingValue& value);

/// Makes an error of each warning about the art that is not switched off.
void make_strict(Settings& settings);

/// Sets what a warning is reported as. Throws BadValue for another code, or a value but off, warning or error.
[[nodiscard]] Change severity_change(std::string_view code, const SettingValue& value);

[[nodiscard]] AlphaMode to_alpha_mode(const SettingValue& value);
[[nodiscard]] std::vector<Glob> to_name_globs(const SettingValue& value);

} // namespace kiln::pipeline
