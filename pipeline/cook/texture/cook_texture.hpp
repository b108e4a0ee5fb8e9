#pragma once

#include <string_view>

#include "import/images/image.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// What a material needs to know of an image.
struct ImageTraits {
    /// Of the image's alpha, by the settings or else by the pixels.
    AlphaMode alpha = AlphaMode::Opaque;
    /// Of the image as an opacity map.
    AlphaMode opacity = AlphaMode::Opaque;
    bool grey = false;
};

[[nodiscard]] ImageTraits traits_of(Image image, const TextureSettings& settings);

/// What an image's name gets for a use: ".ktex", ".normal.ktex" and so on.
[[nodiscard]] std::string_view texture_suffix(TextureUse use);

/// The bytes of a `.ktex`.
[[nodiscard]] Bytes cook_texture(Image image, TextureUse use, const TextureSettings& settings, const Limits& limits);

} // namespace kiln::pipeline
