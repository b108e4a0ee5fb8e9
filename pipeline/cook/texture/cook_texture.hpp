#pragma once

#include <string_view>

#include "base/cooked_names.hpp"
#include "files/sources.hpp"
#include "image/image.hpp"

namespace kiln::pipeline {

[[nodiscard]] ImageTraits traits_of(Image image, const TextureSettings& settings);

/// Returns the suffix that a use adds to an image's name, such as ".normal.ktex".
[[nodiscard]] std::string_view suffix_for(TextureUse use);

/// The bytes of a `.ktex`.
[[nodiscard]] Bytes cook_texture(Image image, TextureUse use, const TextureSettings& settings, const Limits& limits);

/// The same of six squares of one size, as colours with no alpha.
[[nodiscard]] Bytes cook_cube(std::vector<Image> faces, const TextureSettings& settings, const Limits& limits);

} // namespace kiln::pipeline
