#include "texture_image.hpp"

#include <algorithm>

namespace kiln::tool {

pipeline::Image to_image(const Texture& texture, std::size_t mip, std::size_t face) {
    const Mip stored = texture.mip(mip, face);
    pipeline::Image image{
        stored.width, stored.height, std::vector<pipeline::Texel>(std::size_t{stored.width} * stored.height), {}};
    decode_mip(texture.format(), stored, {image.texels.data()->data(), image.texels.size() * sizeof(pipeline::Texel)});
    if (texture.format() == TextureFormat::Bc4 || texture.format() == TextureFormat::R16) {
        std::for_each(image.texels.begin(), image.texels.end(),
                      [](pipeline::Texel& texel) { texel[1] = texel[2] = texel[0]; });
    }
    return image;
}

} // namespace kiln::tool
