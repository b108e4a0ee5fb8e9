#include "format/texture_formats.hpp"
#include <epoxy/gl.h>
#include <gtest/gtest.h>

namespace kiln::test {

namespace {

TEST(TextureFormats, HaveOpenGlsOwnNames) {
    const auto names_of = [](TextureFormat which) {
        const format::TextureFormatInfo& info = format::info_of(which);
        return std::array{info.gl_format, info.gl_srgb_format, info.gl_pixel_format, info.gl_pixel_type};
    };
    using Names = std::array<std::uint32_t, 4>;
    EXPECT_EQ(names_of(TextureFormat::Rgba8), (Names{GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE}));
    EXPECT_EQ(names_of(TextureFormat::Bc1),
              (Names{GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT}));
    EXPECT_EQ(names_of(TextureFormat::Bc4), Names{GL_COMPRESSED_RED_RGTC1});
    EXPECT_EQ(names_of(TextureFormat::Bc5), Names{GL_COMPRESSED_RG_RGTC2});
    EXPECT_EQ(names_of(TextureFormat::Bc7),
              (Names{GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM}));
    EXPECT_EQ(names_of(TextureFormat::R16), (Names{GL_R16, 0, GL_RED, GL_UNSIGNED_SHORT}));
}

} // namespace

} // namespace kiln::test
