#include "export/texture_image.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "cook/texture/encoding/encoding_error.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {

namespace {

bool has_suffix_of(const Texture& texture, TextureUse use) {
    return texture.file().name().ends_with(texture_suffixes[static_cast<std::size_t>(use)]);
}

} // namespace

bool holds_color(const Texture& texture) {
    return !is_normal_map(texture) && !has_suffix_of(texture, TextureUse::Data) &&
           !has_suffix_of(texture, TextureUse::Opacity) && !has_suffix_of(texture, TextureUse::Height) &&
           !texture.file().name().ends_with(shadows_suffix);
}

bool is_normal_map(const Texture& texture) {
    return texture.has_y_in_alpha() || has_suffix_of(texture, TextureUse::Normal) ||
           has_suffix_of(texture, TextureUse::Bump);
}

void restore_normal_z(Texel& texel) {
    const glm::vec2 tilt = glm::vec2(texel[0], texel[1]) / 127.5F - 1.0F;
    texel[2] = static_cast<std::uint8_t>(
        portable::nearest_whole(127.5F * (1.0F + std::sqrt(std::max(1.0F - glm::dot(tilt, tilt), 0.0F)))));
    texel[3] = 255;
}

Image decode_texture(const Texture& texture, std::size_t mip, std::size_t face) {
    const Mip stored = texture.mip(mip, face);
    if (format::info_of(texture.format()).is_hdr) {
        LinearImage light{stored.width, stored.height,
                          std::vector<glm::vec4>(std::size_t{stored.width} * stored.height)};
        decode_hdr_mip(texture.format(), stored, light.texels);
        // A file can hold what is not a number.
        std::ranges::for_each(light.texels, [](glm::vec4& texel) { texel = glm::mix(texel, {}, glm::isnan(texel)); });
        return to_bytes(light, holds_color(texture) ? TexelKind::Color : TexelKind::Data);
    }
    Image image = decode_image(stored, {texture.format(), texture.srgb(), texture.has_y_in_alpha()});
    if (format::info_of(texture.format()).channels == 1) {
        std::for_each(image.texels.begin(), image.texels.end(), [](Texel& texel) { texel[1] = texel[2] = texel[0]; });
    }
    if (is_normal_map(texture)) {
        std::ranges::for_each(image.texels, restore_normal_z);
    }
    return image;
}

} // namespace kiln::pipeline
