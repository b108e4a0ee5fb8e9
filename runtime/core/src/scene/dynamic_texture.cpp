#include "kiln/dynamic_texture.hpp"

#include <algorithm>

#include "scene/dynamic.hpp"

namespace kiln {

struct DynamicTexture::State : Dynamic<Texture> {
    using Dynamic::Dynamic;
};

namespace {

constexpr const char* texture_name = "dynamic texture";
constexpr std::size_t texel_size = 4;

} // namespace

Result<DynamicTexture> DynamicTexture::create(std::uint32_t width, std::uint32_t height, bool srgb) {
    constexpr std::uint32_t longest_side = 16384;
    if (std::min(width, height) == 0 || std::max(width, height) > longest_side) {
        return tl::unexpected(Error{ErrorCode::OutOfRange, texture_name, "each side must be from 1 to 16384"});
    }
    const std::vector<std::byte> texels(texel_size * width * height);
    const Blob file = Blob::from_vector(format::write_texture({TextureFormat::Rgba8, srgb, width, height, 1, {texels}}),
                                        texture_name);
    return Texture::open(file, Trust::Trusted).map([](Texture texture) {
        return DynamicTexture(std::make_shared<State>(std::move(texture)));
    });
}

Result<void> DynamicTexture::set_texels(std::span<const std::uint8_t> rgba) {
    return set_texels({.width = texture().width(), .height = texture().height()}, rgba);
}

Result<void> DynamicTexture::set_texels(const Region& region, std::span<const std::uint8_t> rgba) {
    const Mip mip = texture().mip(0);
    const std::size_t row_size = texel_size * region.width;
    if (std::uint64_t{region.x} + region.width > mip.width || std::uint64_t{region.y} + region.height > mip.height ||
        rgba.size() != row_size * region.height) {
        return tl::unexpected(
            Error{ErrorCode::OutOfRange, texture_name,
                  "the region is not inside it, or the texels are not four bytes for each of the region's"});
    }
    for (std::size_t row = 0; row < region.height; ++row) {
        const std::size_t start = texel_size * ((region.y + row) * mip.width + region.x);
        std::copy_n(rgba.data() + row * row_size, row_size, State::writable<std::uint8_t>(mip.data.data() + start));
    }
    state_->changes.add(region);
    return {};
}

const Texture& DynamicTexture::texture() const {
    return state_->resource;
}

const ChangeLog& DynamicTexture::changes() const {
    return state_->changes;
}

Hash DynamicTexture::id() const {
    return state_->id;
}

Result<void> DynamicTexture::save(const std::string& path) const {
    return state_->save(path);
}

} // namespace kiln
