#include "format/texture_formats.hpp"
#include <epoxy/gl.h>

#include "image/astc.hpp"
#include "runtime/render/drawing.hpp"
#include "support/dice.hpp"
#include "support/hdr.hpp"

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
    EXPECT_EQ(names_of(TextureFormat::Bc6h), Names{GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT});
    EXPECT_EQ(names_of(TextureFormat::Rgba16f), (Names{GL_RGBA16F, 0, GL_RGBA, GL_HALF_FLOAT}));
    EXPECT_EQ(names_of(TextureFormat::Astc4x4),
              (Names{GL_COMPRESSED_RGBA_ASTC_4x4, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4}));
    EXPECT_EQ(names_of(TextureFormat::Astc6x6),
              (Names{GL_COMPRESSED_RGBA_ASTC_6x6, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6}));
    EXPECT_EQ(names_of(TextureFormat::Astc8x8),
              (Names{GL_COMPRESSED_RGBA_ASTC_8x8, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8}));
}

class DriverDecoding : public Drawing {
protected:
    static std::vector<glm::vec4> by_the_driver(TextureFormat which, const Mip& mip) {
        const format::TextureFormatInfo& info = format::info_of(which);
        const glm::ivec2 size(mip.width, mip.height);
        GLuint name = 0;
        glCreateTextures(GL_TEXTURE_2D, 1, &name);
        glTextureStorage2D(name, 1, info.gl_format, size.x, size.y);
        if (info.is_compressed()) {
            glCompressedTextureSubImage2D(name, 0, 0, 0, size.x, size.y, info.gl_format,
                                          static_cast<GLsizei>(mip.data.size()), mip.data.data());
        } else {
            glTextureSubImage2D(name, 0, 0, 0, size.x, size.y, info.gl_pixel_format, info.gl_pixel_type,
                                mip.data.data());
        }
        std::vector<glm::vec4> texels(std::size_t{mip.width} * mip.height);
        glGetTextureImage(name, 0, GL_RGBA, GL_FLOAT, static_cast<GLsizei>(texels.size() * sizeof(glm::vec4)),
                          texels.data());
        glDeleteTextures(1, &name);
        return texels;
    }

    static bool driver_has_astc() { return epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr"); }

    /// Returns the picture of a square that glows with the texture, or else is lit with it as its normal map.
    Image shown(const Handle<Texture>& texture, TextureRole role) {
        Surface surface = role == TextureRole::Normal ? Surface() : glowing(glm::vec3(0.75F));
        surface.textures[static_cast<std::size_t>(role)].cached = texture.ref();
        const InstanceId id = add_square(surface, {.scale = glm::vec3(4.8F)});
        Image image = draw();
        scene.remove(id);
        return image;
    }
};

TEST_F(DriverDecoding, GivesTheSourceBackInEveryFormat) {
    const Image photo = photograph(96, 48);
    std::vector<std::pair<std::string, double>> least_decibels = {
        {"rgba8", 90}, {"rgba16f", 70}, {"bc1", 36}, {"bc4", 43}, {"bc5", 43}, {"bc6h", 39}, {"bc7", 45}};
    if (has_astc()) {
        least_decibels.insert(least_decibels.end(), {{"astc4x4", 45}, {"astc6x6", 40}, {"astc8x8", 36}});
    }
    for (const auto& [name, decibels] : least_decibels) {
        const Handle<Texture> texture = texture_of(photo, {"--use", "data", "--format", name}, ".data.ktex");
        if (format::is_astc(texture->format()) && !driver_has_astc()) {
            GTEST_SKIP() << "the driver has no ASTC";
        }
        const std::vector<glm::vec4> texels = by_the_driver(texture->format(), texture->mip(0));
        const Image back = paint_light(96, 48, [&](int x, int y) { return texels[96 * y + x]; });
        EXPECT_GT(psnr(back, photo, std::min(format::info_of(texture->format()).channels, 3U)), decibels) << name;
    }
}

TEST_F(DriverDecoding, AgreesWithTheRuntimeOnEveryModeOfBc6h) {
    Dice dice;
    pipeline::Bytes blocks(mip_size(TextureFormat::Bc6h, 256, 64));
    std::ranges::generate(blocks, [&dice] { return static_cast<std::byte>(dice.below(256)); });
    const Mip mip{256, 64, blocks};
    const std::vector<glm::vec4> expected = by_the_driver(TextureFormat::Bc6h, mip);
    std::vector<glm::vec4> own(expected.size());
    ASSERT_TRUE(decode_hdr_mip(TextureFormat::Bc6h, mip, own));
    for (std::size_t texel = 0; texel < own.size(); ++texel) {
        // Some drivers interpolate without rounding.
        ASSERT_LE(glm::distance(own[texel], expected[texel]), 0.002 * glm::length(expected[texel]))
            << "first byte " << std::to_integer<int>(blocks[(texel / 1024 * 64 + texel % 256 / 4) * 16]);
    }
}

TEST_F(DriverDecoding, AnOverlaysAstcImageIsNamedWhereTheDriverLacksAstc) {
    if (!has_astc()) {
        GTEST_SKIP() << "kiln was built without astcenc";
    }
    const Handle<Texture> astc = texture_of(photograph(16, 16), {"--format", "astc4x4"});
    Overlay overlay = *Overlay::create();
    for (int frame = 0; frame < 2; ++frame) {
        overlay.begin({.size = {100, 100}});
        overlay.image({}, {100, 100}, astc);
        ASSERT_TRUE(renderer->draw(overlay));
        EXPECT_EQ(renderer->errors().size(), driver_has_astc() ? 0U : 1U);
    }
}

TEST_F(DriverDecoding, HdrAndAstcTexturesAreDrawnLikeTheOthers) {
    const Image photo = photograph(96, 96);
    const Image expected = shown(texture_of(photo, {"--format", "rgba8"}), TextureRole::Emissive);
    for (const char* name : {"bc6h", "rgba16f"}) {
        EXPECT_GT(psnr(shown(texture_of(photo, {"--format", name}), TextureRole::Emissive), expected), 38) << name;
    }
    if (!has_astc()) {
        GTEST_SKIP() << "kiln was built without astcenc";
    }
    const Handle<Texture> astc = texture_of(photo, {"--format", "astc4x4"});
    if (!driver_has_astc()) {
        shown(texture_of(photo, {"--format", "astc8x8"}), TextureRole::Emissive);
        ASSERT_EQ(renderer->errors().size(), 1U);
        EXPECT_THAT(renderer->errors()[0].message(), HasSubstr("this driver has no ASTC"));
        renderer->settings().decode_astc = [](const Texture& texture, const Mip& mip, std::span<std::uint8_t> rgba) {
            pipeline::decode_astc(mip, {texture.format(), texture.srgb()}, rgba);
        };
    }
    EXPECT_GT(psnr(shown(astc, TextureRole::Emissive), expected), 40);
    // The texture loses its largest mip, and then gets it back.
    for (const std::uint64_t budget : {0U, 1U << 20U}) {
        renderer->settings().video_budget = budget;
        EXPECT_GT(psnr(shown(astc, TextureRole::Emissive), expected), budget == 0 ? 30 : 40);
    }
    environment.sun = {.direction = {-1, -2, -2}, .shadows = false};
    const auto lit_with = [&](const char* name) {
        return shown(texture_of(photo, {"--use", "normal", "--format", name}, ".normal.ktex"), TextureRole::Normal);
    };
    EXPECT_GT(psnr(lit_with("astc4x4"), lit_with("bc5")), 40);
}

TEST_F(DriverDecoding, APrefilteredSkyLightsMattAndRoughSurfacesAndStaysSharpBehindThem) {
    // Only the upper half is bright.
    write("art/sky.hdr", radiance(panorama(256, [](const glm::vec3& way) { return glm::vec3(way.y > 0 ? 8 : 0); })));
    write("art/kiln.toml", "[[cube]]\nname = 'sky'\npanorama = 'sky.hdr'\n");
    build();
    environment = {
        .sun = {.color = {}}, .sky = {.cube = load<Texture>("sky.cube.ktex"), .ambient = 1.0F}, .exposure = 0.05F};
    add_square({{.base_color = {0.5F, 0.5F, 0.5F, 1}}}, {{-3, 0, 0}});
    add_square({{.metallic = 1.0F, .roughness = 1.0F}}, {{0, 0, 0}, turned_by(-45, {1, 0, 0})});
    add_square({{.metallic = 1.0F, .roughness = 0.0F}}, {{3, 0, 0}, turned_by(10, {1, 0, 0})});
    const Image image = draw();
    EXPECT_THAT(at(image, -3, 0), is_about(encoded(glm::dvec3(0.05 * 4 * 0.54)), 3));
    EXPECT_THAT(at(image, 0, 0), is_about(encoded(glm::dvec3(0.05 * 8)), 4));
    EXPECT_THAT(at(image, 3, 0), is_about(texel(0, 0, 0)));
    EXPECT_THAT(at(image, 4.5, 1), is_about(encoded(glm::dvec3(0.05 * 8))));
    EXPECT_THAT(at(image, 4.5, -1), is_about(texel(0, 0, 0)));
}

} // namespace

} // namespace kiln::test
