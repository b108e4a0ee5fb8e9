#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "cook/texture/alpha.hpp"
#include "cook/texture/cook_texture.hpp"
#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using pipeline::TextureSettings;
using pipeline::TextureUse;

Texture cook(const Image& image, TextureUse use = TextureUse::Color, const TextureSettings& settings = {}) {
    return Texture::open(Blob::from_vector(pipeline::cook_texture(image, use, settings, {}), "texture")).value();
}

const TextureSettings uncompressed = {.format = TextureFormat::Rgba8};

/// Swatches that each fade from light to dark, as in the atlas of a low-poly set.
Image atlas() {
    return paint(256, 256, [](int x, int y) {
        Dice dice(x / 32 + 8 * (y / 64));
        const double light = 1.0 - (y % 64) / 128.0;
        const auto channel = [&] { return static_cast<int>(dice.between(40, 255) * light); };
        const std::array color = {channel(), channel(), channel()};
        return texel(color[0], color[1], color[2]);
    });
}

/// Small discs on a clear ground.
Image leaves() {
    Dice dice;
    Image image = paint(128, 128, [](int, int) { return texel(255, 0, 255, 0); });
    for (int leaf = 0; leaf < 150; ++leaf) {
        const int centre_x = dice.below(128);
        const int centre_y = dice.below(128);
        for (int index = 0; index < 128 * 128; ++index) {
            image.texels[index] =
                std::hypot(index % 128 - centre_x, index / 128 - centre_y) < 2.5 ? green : image.texels[index];
        }
    }
    return image;
}

double coverage(const Image& image, std::size_t channel = 3) {
    const auto passing =
        std::count_if(image.texels.begin(), image.texels.end(), [=](const Texel& one) { return one[channel] >= 128; });
    return static_cast<double>(passing) / static_cast<double>(image.texels.size());
}

TEST(Texture, ColourIsBc7AndKeepsAnAtlasAbove50Decibels) {
    const Texture texture = cook(atlas());
    EXPECT_EQ(texture.format(), TextureFormat::Bc7);
    EXPECT_TRUE(texture.srgb());
    EXPECT_EQ(texture.mip_count(), 9U);
    EXPECT_GE(psnr(decoded(texture), atlas()), 50);
}

TEST(Texture, EveryPlainColourIsExact) {
    const Image image = paint(1024, 4, [](int x, int) { return texel(x / 4, 255 - x / 4, x / 4 * 7, x / 4 * 3); });
    EXPECT_EQ(decoded(cook(image)).texels, image.texels);
}

TEST(Texture, OpaqueNoiseStaysExactlyOpaque) {
    Dice dice;
    const Image noise =
        paint(64, 64, [&](int, int) { return texel(dice.below(256), dice.below(256), dice.below(256)); });
    for (const Texel& one : decoded(cook(noise)).texels) {
        ASSERT_EQ(one[3], 255);
    }
}

/// Each block has one to three colours, with noise of its own strength in some channels.
Image patchwork(bool has_alpha) {
    Dice noise;
    return paint(128, 128, [&](int x, int y) {
        Dice block(1 + x / 4 + 32 * (y / 4));
        const int patch = (x % 4 + y % 4 * block.below(2)) * block.below(3) / 3 % 3;
        const int strength = 1 << block.below(7);
        Texel own{};
        for (std::uint8_t& channel : own) {
            const std::array levels = {block.below(192), block.below(192), block.below(192)};
            channel = static_cast<std::uint8_t>(levels[patch] + block.below(2) * noise.below(strength));
        }
        own[3] = has_alpha && y < 64 ? own[3] : 255;
        return own;
    });
}

TEST(Texture, TheSearchBeatsTheQuickEncodersAndUsesEveryModeOfBc7) {
    constexpr double exact = 150;
    for (const auto& [format, channels] :
         {std::pair(TextureFormat::Bc7, 4U), {TextureFormat::Bc1, 3U}, {TextureFormat::Bc5, 2U}}) {
        for (const Image& image : {patchwork(channels == 4), atlas()}) {
            const auto decibels = [&, own = format, count = channels](pipeline::Effort effort) {
                return psnr(decoded(cook(image, TextureUse::Data, {.format = own, .mips = false, .effort = effort})),
                            image, count);
            };
            EXPECT_GT(decibels(pipeline::Effort::Best), std::min(decibels(pipeline::Effort::Fast) + 0.1, exact))
                << channels << " " << image.width;
        }
    }
    const Texture texture = cook(patchwork(true), TextureUse::Data);
    std::set<int> modes;
    for (std::size_t at = 0; at < texture.mip(0).data.size(); at += 16) {
        modes.insert(std::countr_zero(std::to_integer<unsigned>(texture.mip(0).data[at])));
    }
    EXPECT_THAT(modes, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
    EXPECT_TRUE(
        std::ranges::all_of(decoded(cook(patchwork(false))).texels, [](const Texel& one) { return one[3] == 255; }));
}

TEST(Texture, FourColoursInOneBlockSurvive) {
    EXPECT_GT(psnr(decoded(cook(four_colors(2))), four_colors(4)), 40);
    EXPECT_GT(psnr(decoded(cook(four_colors(4))), four_colors(4)), 40);
}

TEST(Texture, OtherFormatsComeBySetting) {
    for (const auto& [format, channels, least] : {std::tuple(TextureFormat::Bc1, 3, 38),
                                                  {TextureFormat::Bc4, 1, 50},
                                                  {TextureFormat::Bc5, 2, 50},
                                                  {TextureFormat::Rgba8, 4, 100}}) {
        const Texture texture = cook(atlas(), TextureUse::Color, {.format = format});
        EXPECT_EQ(texture.format(), format);
        EXPECT_GE(psnr(decoded(texture), atlas(), channels), least) << to_string(format);
    }
}

TEST(Texture, CutOutsKeepTheirHolesInBc7AndBc1) {
    const Image image = leaves();
    for (const TextureFormat format : {TextureFormat::Bc7, TextureFormat::Bc1}) {
        const Image result = decoded(cook(image, TextureUse::Color, {.format = format}));
        for (std::size_t index = 0; index < image.texels.size(); ++index) {
            ASSERT_NEAR(result.texels[index][3], image.texels[index][3], 4);
        }
    }
}

TEST(Mips, AverageLightForColourAndNumbersForData) {
    const Image checks = paint(2, 2, [](int x, int y) { return x == y ? white : texel(0, 0, 0); });
    // Half the light is 1.055 * 0.5^(1 / 2.4) - 0.055 = 0.735 in sRGB.
    EXPECT_THAT(decoded(cook(checks, TextureUse::Color, uncompressed), 1).texels, ElementsAre(texel(188, 188, 188)));
    EXPECT_THAT(decoded(cook(checks, TextureUse::Data, uncompressed), 1).texels, ElementsAre(texel(128, 128, 128)));
}

TEST(Mips, OddSizesLoseNoTexel) {
    const Texture texture = cook(paint(5, 3, [](int x, int y) { return texel(x == 4 && y == 2 ? 150 : 0, 0, 0); }),
                                 TextureUse::Data, uncompressed);
    ASSERT_EQ(texture.mip_count(), 3U);
    EXPECT_EQ(texture.mip(1).width, 2U);
    EXPECT_THAT(decoded(texture, 2).texels, ElementsAre(texel(10, 0, 0)));
}

TEST(Mips, KeepACutOutsCoverageAndColour) {
    const Texture texture = cook(leaves(), TextureUse::Color, uncompressed);
    const Texture mask = cook(leaves(), TextureUse::Opacity);
    for (std::size_t mip = 1; mip <= 4; ++mip) {
        EXPECT_NEAR(coverage(decoded(texture, mip)), coverage(leaves()), 0.03) << mip;
        EXPECT_NEAR(coverage(decoded(mask, mip), 0), coverage(leaves()), 0.05) << mip;
        for (const Texel& one : decoded(texture, mip).texels) {
            ASSERT_TRUE(one[3] < 128 || one[0] < 8) << "the clear texels' colour has bled in";
        }
    }
}

TEST(Mips, OfANormalMapAreBc5AndOfUnitLength) {
    // (0.8, 0, 0.6) and (0, 0.8, 0.6), whose mean has the direction (0.485, 0.485, 0.728).
    const Texture texture =
        cook(paint(4, 4, [](int x, int) { return x % 2 == 0 ? texel(230, 128, 204) : texel(128, 230, 204); }),
             TextureUse::Normal);
    EXPECT_EQ(texture.format(), TextureFormat::Bc5);
    EXPECT_FALSE(texture.srgb());
    EXPECT_NEAR(decoded(texture, 1).texels[0][0], 127.5 * 1.485, 1.5);
}

TEST(Texture, AHeightmapKeepsSixteenBits) {
    const Texture texture = cook({2, 1, {white, white}, {0x1234, 0xFEDC}}, TextureUse::Height);
    std::array<std::uint16_t, 2> heights{};
    std::memcpy(heights.data(), texture.mip(0).data.data(), sizeof heights);
    EXPECT_EQ(texture.format(), TextureFormat::R16);
    EXPECT_THAT(heights, ElementsAre(0x1234, 0xFEDC));
}

TEST(Alpha, ThePixelsDecideBetweenOpaqueCutOutAndBlended) {
    const auto classify = [](const std::function<double(double)>& alpha_at_radius) {
        return pipeline::classify_alpha(paint(64, 64, [&](int x, int y) {
            return texel(9, 9, 9,
                         static_cast<int>(255 * std::clamp(alpha_at_radius(std::hypot(x - 32, y - 32)), 0.0, 1.0)));
        }));
    };
    EXPECT_EQ(classify([](double) { return 1.0; }), AlphaMode::Opaque);
    EXPECT_EQ(classify([](double radius) { return (20 - radius) / 2; }), AlphaMode::Cutout);
    EXPECT_EQ(classify([](double radius) { return 1.2 - radius / 25; }), AlphaMode::Blend);
    EXPECT_EQ(classify([](double radius) { return radius < 15 ? 0.4 : radius < 30 ? 1.0 : 0.0; }), AlphaMode::Blend);
}

} // namespace
} // namespace kiln::test
