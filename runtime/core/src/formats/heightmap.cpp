#include "kiln/heightmap.hpp"

#include <algorithm>

namespace kiln {

Heightmap::Heightmap(Texture texture)
    : texture_(std::move(texture)),
      width_(texture_.width()),
      height_(texture_.height()),
      values_(reinterpret_cast<const std::uint16_t*>(texture_.mip(0).data.data()), std::size_t{width_} * height_) {}

Result<Heightmap> Heightmap::open(const Blob& file, Trust trust) {
    return Texture::open(file, trust).and_then([&file](Texture texture) -> Result<Heightmap> {
        if (texture.format() != TextureFormat::R16 || texture.face_count() != 1) {
            return tl::unexpected(
                Error{ErrorCode::WrongKind, file.name(), "it is no heightmap; cook the image with use = \"height\""});
        }
        return Heightmap(std::move(texture));
    });
}

float Heightmap::at(std::int64_t x, std::int64_t y) const {
    const std::int64_t place =
        std::clamp<std::int64_t>(y, 0, height_ - 1) * width_ + std::clamp<std::int64_t>(x, 0, width_ - 1);
    return static_cast<float>(values_[static_cast<std::size_t>(place)]) / UINT16_MAX;
}

} // namespace kiln
