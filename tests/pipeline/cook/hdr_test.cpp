#include <numbers>

#include "cook/texture/cook_texture.hpp"
#include "cook/texture/cube/cook_cube.hpp"
#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class Hdr : public testing::Test {
protected:
    Texture cooked(const Image& image, pipeline::TextureUse use = pipeline::TextureUse::Color,
                   const pipeline::TextureSettings& settings = {}) {
        const auto warn = [this](const std::string& message) { warnings += message; };
        return Texture::open(Blob::from_vector(pipeline::cook_texture(image, use, settings, {}, warn), "")).value();
    }

    static Texture cube_of(const Image& image,
                           const pipeline::TextureSettings& settings = {.format = TextureFormat::Rgba16f}) {
        return Texture::open(Blob::from_vector(pipeline::cook_cube({image}, settings, {}), "")).value();
    }

    static Image plain(const glm::vec4& light) {
        return paint_light(8, 8, [light](int, int) { return light; });
    }

    /// The mean of the four texels in the middle of a face.
    static glm::vec3 centre_of(const Texture& cube, std::size_t mip, std::size_t face) {
        const std::vector<glm::vec4> light = light_of(cube, mip, face);
        const std::size_t side = cube.mip(mip).width;
        const std::size_t last = side / 2 * (side + 1);
        return (light[last] + light[last - 1] + light[last - side] + light[last - side - 1]) / 4.0F;
    }

    std::string warnings;
};

TEST_F(Hdr, ColourIsBc6hAndKeepsTwentyStopsWithinTwoPercent) {
    const Image image = paint_light(512, 16, [](int x, int y) {
        return glm::vec4(
            std::exp2(static_cast<float>(x) / 26 - 6) * glm::vec3(1.0F, 0.7F, 0.3F + static_cast<float>(y) / 900), 1);
    });
    const Texture texture = cooked(image);
    EXPECT_EQ(texture.format(), TextureFormat::Bc6h);
    EXPECT_FALSE(texture.srgb());
    const std::vector<glm::vec4> light = light_of(texture);
    for (std::size_t index = 0; index < light.size(); ++index) {
        ASSERT_LT(glm::distance(light[index], image.floats[index]), 0.02 * glm::length(glm::vec3(image.floats[index])))
            << index;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(Hdr, ABlockOfOneColourIsExactAndMipsAverageLight) {
    EXPECT_THAT(light_of(cooked(plain({1000, 0.375F, 0, 1}))), testing::Each(glm::vec4(1000, 0.375F, 0, 1)));
    const Texture spot =
        cooked(paint_light(8, 8, [](int x, int y) { return glm::vec4(x + y == 0 ? 640 : 0, 0, 0, 1); }));
    EXPECT_THAT(light_of(spot, 3), ElementsAre(glm::vec4(10, 0, 0, 1)));
}

TEST_F(Hdr, AlphaAndDataOutsideTheUnitRangeGetHalfFloats) {
    EXPECT_THAT(light_of(cooked(plain({4, 2, 1, 0.5F}))), testing::Each(glm::vec4(4, 2, 1, 0.5F)));
    EXPECT_THAT(light_of(cooked(plain({-3, 2, 1, 1}), pipeline::TextureUse::Data)),
                testing::Each(glm::vec4(-3, 2, 1, 1)));
    EXPECT_THROW(cooked(plain({4, 2, 1, 0.5F}), pipeline::TextureUse::Color, {.format = TextureFormat::Bc6h}),
                 pipeline::Failure);
}

TEST_F(Hdr, OnlyColoursBecomeSrgbInAFormatOfBytes) {
    const pipeline::TextureSettings bytes = {.format = TextureFormat::Rgba8};
    const Image half = plain({0.5F, 0.5F, 0.5F, 1});
    EXPECT_EQ(decoded(cooked(half, pipeline::TextureUse::Color, bytes)).texels[0], texel(188, 188, 188));
    EXPECT_EQ(decoded(cooked(half, pipeline::TextureUse::Data)).texels[0][0], 128);
    EXPECT_EQ(decoded(cooked(plain({-0.6F, 0, 0.8F, 1}), pipeline::TextureUse::Normal, bytes)).texels[0],
              texel(51, 128, 230));
    EXPECT_EQ(
        pipeline::load<std::uint16_t>(cooked(plain({0.25F, 0, 0, 1}), pipeline::TextureUse::Height).mip(0).data.data()),
        16384);
    const Image grey = paint(4, 4, [](int, int) { return texel(188, 188, 188); });
    EXPECT_NEAR(light_of(cooked(grey, pipeline::TextureUse::Color, {.format = TextureFormat::Bc6h}))[0].r, 0.503,
                0.001);
    EXPECT_EQ(warnings, "");
}

TEST_F(Hdr, ValuesThatAFormatCutsOffAreReported) {
    cooked(plain({3, 0, 0, 1}), pipeline::TextureUse::Color, {.format = TextureFormat::Bc7});
    EXPECT_THAT(warnings, HasSubstr("values up to 3, which bc7 cuts off at 1"));
    EXPECT_EQ(light_of(cooked(plain({2e5F, 0, 0, 1})))[0].r, 65504);
    EXPECT_THAT(warnings, HasSubstr("values up to 200000, which bc6h cuts off at 65504"));
}

TEST_F(Hdr, DataKeepsItsValuesWhereColoursAreConverted) {
    Image image = plain({2, 0.25F, 0.5F, 0.25F});
    image.is_premultiplied = true;
    const pipeline::TextureSettings halves = {.hdr_format = TextureFormat::Rgba16f};
    EXPECT_EQ(light_of(cooked(image))[0], glm::vec4(8, 1, 2, 0.25F));
    EXPECT_EQ(light_of(cooked(image, pipeline::TextureUse::Data))[0], glm::vec4(2, 0.25F, 0.5F, 0.25F));
    EXPECT_EQ(light_of(cooked(image, pipeline::TextureUse::Color, {.alpha = AlphaMode::Opaque}))[0].r, 2);
    EXPECT_NEAR(light_of(cooked(plain({0.001F, 0, 0, 1}), pipeline::TextureUse::Data, halves))[0].r, 0.001, 1e-6);
    const Image fine = {1, 1, {texel(0, 0, 0)}, {66}};
    EXPECT_NEAR(light_of(cooked(fine, pipeline::TextureUse::Data, {.format = TextureFormat::Rgba16f}))[0].r, 0.001,
                1e-5);
    cooked(plain({-300, 0, 0, 1}), pipeline::TextureUse::Data, {.format = TextureFormat::Bc6h});
    EXPECT_THAT(warnings, HasSubstr("values down to -300"));
}

TEST_F(Hdr, ACutOutDoesNotVanishInItsMips) {
    const Texture fence =
        cooked(paint_light(64, 64, [](int x, int) { return glm::vec4(2, 2, 2, x % 11 < 2 ? 1 : 0); }));
    EXPECT_THAT(light_of(fence, 3), testing::Contains(testing::Field(&glm::vec4::a, testing::Ge(0.5F))));
}

TEST_F(Hdr, ALampAtThePoleKeepsItsPower) {
    const Texture cube =
        cube_of(paint_light(256, 128, [](int x, int y) { return glm::vec4(x == 77 && y == 1 ? 1e5 : 0); }));
    const double solid_angle = std::pow(std::numbers::pi / 128, 2) * std::sin(1.5 * std::numbers::pi / 128);
    EXPECT_NEAR(cube.irradiance()[0].r / (1e5 * solid_angle / (4 * std::numbers::pi)), 1, 0.1);
}

TEST_F(Hdr, APanoramaCanBeTurned) {
    const Texture cube =
        cube_of(panorama(64, [](const glm::vec3& way) { return glm::vec3(1 + way.x); }), {.rotation = 90});
    EXPECT_NEAR(centre_of(cube, 0, 4).r, 2, 0.03);
}

TEST_F(Hdr, APanoramaLiesOnTheCubeAsItDoesInTheWorld) {
    const Texture cube = cube_of(panorama(128, [](const glm::vec3& way) { return 2.0F + way; }));
    ASSERT_EQ(cube.width(), 32U);
    const std::array<glm::vec3, 6> centres = {{{3, 2, 2}, {1, 2, 2}, {2, 3, 2}, {2, 1, 2}, {2, 2, 1}, {2, 2, 3}}};
    for (std::size_t face = 0; face < centres.size(); ++face) {
        EXPECT_LT(glm::distance(centre_of(cube, 0, face), centres[face]), 0.01) << face;
    }
    // A matt surface passes on two thirds of light that changes in step with the direction.
    ASSERT_EQ(cube.irradiance().size(), 9U);
    EXPECT_LT(glm::distance(cube.irradiance()[0], glm::vec3(2)), 0.005);
    EXPECT_LT(glm::distance(cube.irradiance()[1], glm::vec3(2.0 / 3, 0, 0)), 0.005);
    EXPECT_LT(glm::distance(cube.irradiance()[3], glm::vec3(0, 0, 2.0 / 3)), 0.005);
}

TEST_F(Hdr, PrefilteredMipsMatchTheGgxIntegralAroundASun) {
    const glm::vec3 sun = glm::normalize(glm::vec3(0.3F, 0.25F, -1));
    const auto light_from = [sun](const glm::vec3& way) {
        return glm::vec3(0.5F + 3000 * std::exp(-600 * (1 - glm::dot(way, sun))));
    };
    const Texture cube = cube_of(panorama(256, light_from));
    ASSERT_TRUE(cube.is_prefiltered());
    ASSERT_EQ(cube.mip_count(), 4U);
    const Image ways = panorama(256, [](const glm::vec3& way) { return way; });
    for (std::size_t mip = 1; mip < 4; ++mip) {
        const double width = std::pow(static_cast<double>(mip) / 3, 2);
        const std::size_t side = cube.mip(mip).width;
        for (const std::size_t column : {std::size_t{0}, side / 2, side - 1}) {
            const glm::vec2 place = (glm::vec2(column, side / 2) + 0.5F) / static_cast<float>(side) * 2.0F - 1.0F;
            const glm::vec3 normal = glm::normalize(glm::vec3(place.x, -place.y, -1));
            glm::dvec2 sum(0);
            for (const glm::vec3 way : ways.floats) {
                const double aligned = glm::dot(normal, glm::normalize(normal + way));
                const double lobe = std::pow(aligned * aligned * (width * width - 1) + 1, -2);
                sum += glm::dvec2(light_from(way).r, 1) * lobe * std::max<double>(glm::dot(normal, way), 0) *
                       std::sqrt(1.0 - way.y * way.y);
            }
            EXPECT_NEAR(light_of(cube, mip, 4)[side / 2 * side + column].r / (sum.x / sum.y), 1, 0.03)
                << mip << " " << column;
        }
    }
}

TEST_F(Hdr, ACubeCanBeBoundedAndLeftWithPlainMips) {
    const Texture cube =
        cube_of(panorama(256, [](const glm::vec3&) { return glm::vec3(5); }), {.max_size = 16, .prefilter = false});
    EXPECT_EQ(cube.format(), TextureFormat::Bc6h);
    EXPECT_FALSE(cube.is_prefiltered());
    ASSERT_EQ(cube.mip_count(), 5U);
    EXPECT_THAT(light_of(cube, 4, 2), ElementsAre(glm::vec4(5, 5, 5, 1)));
}

} // namespace
} // namespace kiln::test
