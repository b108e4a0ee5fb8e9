#include "settings/built_in_profiles.hpp"

#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

/// A block of the same size in bytes, or the nearest to that. Uncompressed formats stay.
TextureFormat for_mobile(TextureFormat format) {
    using enum TextureFormat;
    return format == Bc7 || format == Bc5   ? Astc4x4
           : format == Bc1 || format == Bc4 ? Astc6x6
           : format == Bc6h                 ? Rgba16f
                                            : format;
}

} // namespace

void apply_desktop_profile(Settings& settings) {
    TextureSettings& texture = settings.texture;
    for (std::optional<TextureFormat>* format : {&texture.format, &texture.normal_format, &texture.hdr_format}) {
        *format = *format && format::is_astc(**format) ? std::nullopt : *format;
    }
}

void apply_mobile_profile(Settings& settings) {
    constexpr std::uint32_t max_size = 2048;
    TextureSettings& texture = settings.texture;
    texture.normal_format = for_mobile(texture.normal_format.value_or(texture.format.value_or(TextureFormat::Bc5)));
    texture.hdr_format = for_mobile(texture.hdr_format.value_or(texture.format.value_or(TextureFormat::Bc6h)));
    texture.format = for_mobile(texture.format.value_or(TextureFormat::Astc6x6));
    texture.max_size = texture.max_size == 0 ? max_size : std::min(texture.max_size, max_size);
}

} // namespace kiln::pipeline
