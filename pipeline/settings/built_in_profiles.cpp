#include "settings/built_in_profiles.hpp"

#include "format/texture_formats.hpp"

namespace kiln::pipeline {

void apply_desktop_profile(Settings& settings) {
    TextureSettings& texture = settings.texture;
    for (std::optional<TextureFormat>* format : {&texture.format, &texture.normal_format, &texture.hdr_format}) {
        *format = *format && format::is_astc(**format) ? std::nullopt : *format;
    }
}

void apply_mobile_profile(Settings& settings) {
    constexpr std::uint32_t max_size = 2048;
    TextureSettings& texture = settings.texture;
    for (std::optional<TextureFormat>* format : {&texture.format, &texture.normal_format, &texture.hdr_format}) {
        *format = *format ? std::optional(mobile_format(**format)) : std::nullopt;
    }
    texture.has_mobile_defaults = true;
    texture.max_size = texture.max_size == 0 ? max_size : std::min(texture.max_size, max_size);
}

} // namespace kiln::pipeline
