#pragma once

#include <string_view>

#include "base/cooked_names.hpp"
#include "cook/texture/texture_file.hpp"
#include "files/sources.hpp"

namespace kiln::pipeline {

[[nodiscard]] ImageTraits traits_of(Image image, const TextureSettings& settings);

/// Returns the suffix that a use adds to an image's name, such as ".normal.ktex".
[[nodiscard]] std::string_view suffix_for(TextureUse use);

/// The bytes of a `.ktex`.
[[nodiscard]] Bytes cook_texture(Image image, TextureUse use, const TextureSettings& settings, const Limits& limits,
                                 const TextureWarning& warn = {});

} // namespace kiln::pipeline
