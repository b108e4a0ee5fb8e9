#include "export/texture_image.hpp"

#include <algorithm>
#include "format/texture_formats.hpp"

namespace kiln::pipeline {

Image decode_texture(const Texture& texture, std::size_t mip, std::size_t face) {
    const Mip stored = texture.mip(mip, face);
    Image image{stored.width, stored.height, std::vector<Texel>(std::size_t{stored.width} * stored.height), {}};
    decode_mip(texture.format(), stored, {image.texels.data()->data(), image.texels.size() * sizeof(Texel)});
    if (format::info_of(texture.format()).channels == 1) {
        std::for_each(image.texels.begin(), image.texels.end(), [](Texel& texel) { texel[1] = texel[2] = texel[0]; });
    }
    return image;
}

} // namespace kiln::pipeline
