#pragma once

// Encodes a texture's mips, measures their error, and writes the `.ktex`.

#include <functional>

#include "cook/texture/linear_image.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Is told what a texture cannot hold of its image.
using TextureWarning = std::function<void(std::string)>;

/// How a texture's texels are to be read.
struct TextureForm {
    TextureFormat format = TextureFormat::Bc7;
    TexelKind kind = TexelKind::Color;
    bool is_prefiltered = false;
    std::span<const glm::vec3> irradiance;
};

/// Each face has all its mips. The format must not be an HDR one.
[[nodiscard]] Bytes write_texture(std::span<const std::vector<Image>> faces, const TextureForm& form,
                                  const TextureSettings& settings, const Limits& limits);

/// The same for an HDR format.
[[nodiscard]] Bytes write_texture(std::span<const std::vector<LinearImage>> faces, const TextureForm& form,
                                  const TextureSettings& settings, const Limits& limits);

/// Warns if values lie clearly outside the range that the format holds.
void warn_of_clipping(std::span<const glm::vec4> texels, TextureFormat format, const TextureWarning& warn);

} // namespace kiln::pipeline
