#include "cook/texture/cook_texture.hpp"
#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

Texture sized(const Image& image, const pipeline::TextureSettings& settings,
              pipeline::TextureUse use = pipeline::TextureUse::Color) {
    return Texture::open(Blob::from_vector(pipeline::cook_texture(image, use, settings, {}), "texture")).value();
}

glm::uvec2 sides_of(const Texture& texture) {
    return {texture.width(), texture.height()};
}

TEST(TextureSize, BlockFormatsAreResampledToWholeBlocks) {
    const auto ramp = [](int width, int height) {
        return paint(width, height, [=](int x, int y) {
            return texel(static_cast<int>(std::lround(255 * (x + 0.5) / width)),
                         static_cast<int>(std::lround(255 * (y + 0.5) / height)), 9);
        });
    };
    const Texture texture = sized(ramp(250, 130), {}, pipeline::TextureUse::Data);
    ASSERT_EQ(sides_of(texture), glm::uvec2(252, 132));
    EXPECT_GT(psnr(decoded(texture), ramp(252, 132)), 48);
    EXPECT_EQ(sides_of(sized(ramp(250, 130), {.format = TextureFormat::Rgba8})), glm::uvec2(250, 130));
    EXPECT_EQ(sides_of(sized(ramp(250, 130), {.max_size = 250})), glm::uvec2(248, 132));
}

TEST(TextureSize, ASmallPaletteKeepsItsColoursApart) {
    const std::array colors = {red, green, blue};
    const Image stored = decoded(sized(paint(3, 1, [&](int x, int) { return colors.at(x); }), {}));
    ASSERT_EQ(stored.width, 12U);
    for (std::size_t texel = 0; texel < stored.texels.size(); ++texel) {
        EXPECT_EQ(stored.texels[texel], colors.at(texel % 12 / 4)) << texel;
    }
}

TEST(TextureSize, MaxSizeKeepsTheShapeAndAveragesLight) {
    const Image checks = paint(128, 64, [](int x, int y) { return (x + y) % 2 == 0 ? white : texel(0, 0, 0); });
    const pipeline::TextureSettings half = {.format = TextureFormat::Rgba8, .max_size = 64};
    ASSERT_EQ(sides_of(sized(checks, half)), glm::uvec2(64, 32));
    // Half of white's light has the sRGB code 188.
    EXPECT_THAT(decoded(sized(checks, half)).texels, testing::Each(texel(188, 188, 188)));
    EXPECT_THAT(decoded(sized(checks, half, pipeline::TextureUse::Data)).texels, testing::Each(texel(128, 128, 128)));
    EXPECT_EQ(sides_of(sized(checks, {.max_size = 50})), glm::uvec2(48, 24));
    EXPECT_EQ(sides_of(sized(checks, {.max_size = 1})), glm::uvec2(4, 4));
    EXPECT_EQ(sides_of(sized(checks, {.max_size = 4096})), glm::uvec2(128, 64));
    EXPECT_EQ(sides_of(sized(checks, half, pipeline::TextureUse::Height)), glm::uvec2(128, 64));
}

TEST(TextureSize, ASmallerCutOutKeepsItsCoverageAndItsColour) {
    const Image stalks =
        paint(256, 256, [](int x, int y) { return (x * x / 9 + y / 40) % 5 == 0 ? green : texel(255, 0, 0, 0); });
    const auto share = [](const Image& image) {
        return static_cast<double>(
                   std::ranges::count_if(image.texels, [](const Texel& one) { return one[3] >= 128; })) /
               static_cast<double>(image.texels.size());
    };
    const Image small =
        decoded(sized(stalks, {.format = TextureFormat::Rgba8, .alpha = AlphaMode::Cutout, .max_size = 50}));
    EXPECT_NEAR(share(small), share(stalks), 0.03);
    for (const Texel& one : small.texels) {
        ASSERT_TRUE(one[3] < 128 || one[0] < 8);
    }
}

} // namespace
} // namespace kiln::test
