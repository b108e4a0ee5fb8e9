#pragma once

#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Replaces the ASTC formats with the defaults, which are BC formats.
void apply_desktop_profile(Settings& settings);

/// Replaces the BC formats with those that phones read, and bounds the size of textures.
void apply_mobile_profile(Settings& settings);

inline constexpr std::array<std::pair<std::string_view, void (*)(Settings&)>, 2> built_in_profiles = {
    {{"desktop", apply_desktop_profile}, {"mobile", apply_mobile_profile}}};

} // namespace kiln::pipeline
