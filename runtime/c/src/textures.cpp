#include "handles.hpp"
#include "kiln/api_formats.hpp"

using namespace kiln;
using namespace kiln::c;

static_assert(static_cast<int>(TextureFormat::Astc8x8) == KILN_ASTC8X8);

namespace {

Mip mip_of(const Texture& texture, std::uint32_t index, std::uint32_t face) {
    return texture.mip(below(index, texture.mip_count(), "the mip"), below(face, texture.face_count(), "the face"));
}

} // namespace

kiln_status kiln_texture_get_info(const kiln_texture* texture, kiln_texture_info* info) {
    return guarded(__func__, [&] {
        const Texture& own = viewed(texture);
        *given(info) = {.format = number_of(own.format()),
                        .vulkan_format = vulkan_format(own.format(), own.srgb()),
                        .dxgi_format = dxgi_format(own.format(), own.srgb()),
                        .width = own.width(),
                        .height = own.height(),
                        .face_count = number_of(own.face_count()),
                        .mip_count = number_of(own.mip_count()),
                        .srgb = own.srgb(),
                        .has_y_in_alpha = own.has_y_in_alpha(),
                        .is_prefiltered = own.is_prefiltered(),
                        .irradiance = array_of<float>(own.irradiance())};
    });
}

kiln_status kiln_texture_get_mip(const kiln_texture* texture, uint32_t index, uint32_t face, kiln_mip* mip) {
    return guarded(__func__, [&] {
        const Mip own = mip_of(viewed(texture), index, face);
        *given(mip) = {own.width, own.height, own.data.data(), own.data.size()};
    });
}

kiln_status kiln_texture_decode(const kiln_texture* texture, uint32_t index, uint32_t face, uint8_t* rgba,
                                size_t size) {
    return guarded(__func__, [&] {
        const Mip mip = mip_of(viewed(texture), index, face);
        const std::size_t needed = mip_size(TextureFormat::Rgba8, mip.width, mip.height);
        if (size < needed) {
            fail(KILN_OUT_OF_RANGE, {}, "there is not room for four bytes per texel");
        }
        if (!decode_mip(viewed(texture).format(), mip, {given(rgba), needed})) {
            fail(KILN_WRONG_KIND, {}, "the runtime cannot decode ASTC");
        }
    });
}
