#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class HdrImages : public Workspace {
protected:
    static std::vector<glm::vec4> floats_in(const std::string& file) {
        Image image = pipeline::read_image(pipeline::as_bytes(file), {});
        convert_float_colors(image, true);
        return image.floats;
    }

    /// Each channel has its value in all the pixels of the data window.
    [[nodiscard]] std::string exr(Imf::Header header, const std::map<std::string, float>& channels) const {
        Imf::FrameBuffer buffer;
        const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
        std::vector<std::vector<float>> planes;
        for (const auto& [name, value] : channels) {
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            const float* plane = planes.emplace_back(size.x * size.y, value).data();
            buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, plane, header.dataWindow()));
        }
        {
            Imf::OutputFile file(path("a.exr").string().c_str(), header);
            file.setFrameBuffer(buffer);
            file.writePixels(size.y);
        }
        return read("a.exr");
    }

    const Imf::Header two_pixels{2, 1};
};

TEST_F(HdrImages, RadianceIsReadInEveryCodingAndDirection) {
    using namespace std::string_literals;
    const glm::vec4 one(1, 0.5F, 0, 1);
    const glm::vec4 other(0, 0, 1536, 1);
    const std::string first = "\x80\x40\0\x81"s;
    const std::string second = "\0\0\xC0\x8B"s;
    EXPECT_THAT(floats_in("#?RADIANCE\n# a comment\nEXPOSURE=2\n\n-Y 1 +X 2\n" + first + second),
                ElementsAre(one, other));
    EXPECT_THAT(floats_in("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 1\r\n" + first + second),
                ElementsAre(other, one));
    EXPECT_THAT(floats_in("#?RADIANCE\n\n-X 2 -Y 2\n" + first + second + first + first),
                ElementsAre(one, one, one, other));
    EXPECT_THAT(floats_in("#?RADIANCE\n\n-Y 1 +X 4\n" + first + "\1\1\1\2" + second),
                ElementsAre(one, one, one, other));
    EXPECT_THAT(floats_in("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x87\x80\1\0\x87\x40\1\0\x87\0\1\xC0\x87\x81\1\x8B"s),
                ElementsAre(one, one, one, one, one, one, one, other));
}

TEST_F(HdrImages, OpenExrChannelsAreFoundByTheirNames) {
    EXPECT_THAT(floats_in(exr(two_pixels, {{"R", 1e5F}, {"G", 2}, {"B", -1}})),
                testing::Each(glm::vec4(1e5F, 2, -1, 1)));
    EXPECT_THAT(floats_in(exr(two_pixels, {{"R", 2}, {"G", 1}, {"B", 0}, {"A", 0.25F}})),
                testing::Each(glm::vec4(8, 4, 0, 0.25F)));
    EXPECT_THAT(floats_in(exr(two_pixels, {{"Y", 3}})), testing::Each(glm::vec4(3, 3, 3, 1)));
    EXPECT_THAT(floats_in(exr(two_pixels, {{"height", 3}})), testing::Each(glm::vec4(3, 3, 3, 1)));
    EXPECT_THAT(floats_in(exr(two_pixels, {{"View.AO.R", 9},
                                           {"View.AO.G", 9},
                                           {"View.Combined.R", 1},
                                           {"View.Combined.G", 2},
                                           {"View.Combined.B", 3}})),
                testing::Each(glm::vec4(1, 2, 3, 1)));
    EXPECT_THAT(floats_in(exr(two_pixels, {{"R", NAN}, {"G", INFINITY}, {"B", 1}})),
                testing::Each(glm::vec4(0, 65504, 1, 1)));
}

TEST_F(HdrImages, AnOpenExrIsItsDisplayWindowInSrgbPrimaries) {
    const Imf::Header cropped({{-1, 5}, {1, 5}}, Imath::Box2i({1, 4}, {7, 6}));
    EXPECT_THAT(floats_in(exr(cropped, {{"Y", 2}})),
                ElementsAre(glm::vec4(0, 0, 0, 1), glm::vec4(0, 0, 0, 1), glm::vec4(2, 2, 2, 1)));
    Imf::Header wide = two_pixels;
    addChromaticities(wide, {{0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.329F}});
    // The first column of the matrix from Rec. 2020 to Rec. 709, in ITU-R BT.2407.
    EXPECT_LT(
        glm::distance(floats_in(exr(wide, {{"R", 1}, {"G", 0}, {"B", 0}}))[0], glm::vec4(1.6605, -0.1246, -0.0182, 1)),
        1e-3);
}

TEST_F(HdrImages, LuminanceAndChromaBecomeRgb) {
    {
        const std::vector<Imf::Rgba> pixels(16, {4, 2, 1});
        Imf::RgbaOutputFile file(path("a.exr").string().c_str(), 4, 4, Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 4);
        file.writePixels(4);
    }
    EXPECT_LT(glm::distance(floats_in(read("a.exr"))[5], glm::vec4(4, 2, 1, 1)), 0.1);
}

TEST_F(HdrImages, WhatCannotBeReadIsSaid) {
    const std::string whole = exr({64, 64}, {{"R", 1}, {"G", 1}, {"B", 1}});
    EXPECT_THAT(refusal("cut.exr", whole.substr(0, whole.size() - 9)), HasSubstr("damaged or cut short"));
    EXPECT_THAT(refusal("head.exr", whole.substr(0, 40)), HasSubstr("damaged or cut short"));
    EXPECT_THAT(refusal("big.exr", whole, {"--limit", "image_side=32"}), HasSubstr("image_side"));
    EXPECT_THAT(refusal("odd.exr", exr(two_pixels, {{"u", 1}, {"w", 1}})), HasSubstr("no channels named R, G and B"));
    EXPECT_THAT(refusal("cut.hdr", "#?RADIANCE\n\n-Y 4 +X 4\nabcd"), HasSubstr("cut short"));
    EXPECT_THAT(refusal("xyz.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd"), HasSubstr("not RGB"));
    EXPECT_THAT(refusal("a.gif", "GIF89a and so on"), HasSubstr("a GIF image, which kiln does not read"));
}

} // namespace
} // namespace kiln::test
