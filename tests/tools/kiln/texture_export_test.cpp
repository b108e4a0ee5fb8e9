#include <nlohmann/json.hpp>

#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class TextureExport : public Workspace {
protected:
    /// Returns the exported file's content.
    std::string export_as(const std::string& texture, const std::string& name, Words flags = {}) const {
        flags.insert(flags.begin(), {"export", "out/" + texture, "-o", name});
        const Outcome outcome = kiln(flags);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return read(name);
    }

    static Image image_in(const std::string& file) { return pipeline::read_image(pipeline::as_bytes(file), {}); }
    static std::uint32_t word_at(const std::string& file, std::size_t offset) {
        return pipeline::load<std::uint32_t>(&pipeline::as_bytes(file)[offset]);
    }

    const Image photo = photograph(48, 24);
};

TEST_F(TextureExport, PillowReadsTheDdsOfEachFormat) {
    KILN_NEEDS_POSIX("the build machine's Python")
    if (run({"/bin/sh", "-c", "/usr/bin/python3 -c 'import PIL'"}).status != 0) {
        GTEST_SKIP() << "Pillow is not installed";
    }
    for (const auto& [format, channels, decibels] :
         {std::tuple("bc7", 3, 40), {"bc5", 2, 42}, {"rgba8", 3, 90}, {"bc6h", 3, 36}}) {
        convert("a.png", png(photo), {"--use", "data", "--format", format});
        export_as("a.png.data.ktex", "a.dds");
        const Outcome outcome =
            run({"/usr/bin/python3", "-c", "from PIL import Image; Image.open('a.dds').save('b.png')"});
        ASSERT_EQ(outcome.status, 0) << format << outcome.err;
        EXPECT_GT(psnr(image_in(read("b.png")), photo, channels), decibels) << format;
    }
}

TEST_F(TextureExport, AKtx2HasEachLevelWhereItsIndexSays) {
    write("art/sky.hdr", radiance(panorama(128, [](const glm::vec3& way) { return 2.0F + way; })));
    write("art/kiln.toml", "[[cube]]\nname = 'sky'\npanorama = 'sky.hdr'\n");
    build();
    const auto cube = open<Texture>("sky.cube.ktex");
    const std::string file = export_as("sky.cube.ktex", "sky.ktx2");
    EXPECT_THAT(file, testing::StartsWith("\xABKTX 20\xBB\r\n\x1A\n"));
    std::vector<std::uint32_t> header;
    for (std::size_t offset = 12; offset < 48; offset += 4) {
        header.push_back(word_at(file, offset));
    }
    // VK_FORMAT_BC6H_UFLOAT_BLOCK.
    EXPECT_THAT(header, ElementsAre(143, 1, 32, 32, 0, 0, 6, 3, 0));
    for (std::size_t level = 0; level < 3; ++level) {
        const std::string_view last_face = pipeline::as_text(cube.mip(level, 5).data);
        EXPECT_EQ(word_at(file, 80 + 24 * level) % 16, 0U);
        EXPECT_EQ(word_at(file, 88 + 24 * level), 6 * last_face.size());
        EXPECT_EQ(file.substr(word_at(file, 80 + 24 * level) + 5 * last_face.size(), last_face.size()), last_face);
    }
    EXPECT_EQ(word_at(export_as("sky.cube.ktex", "sky.ktx2", {"--lod", "1"}), 20), 16U);
    EXPECT_EQ(image_in(export_as("sky.cube.ktex", "sky.png")).width, 6U * 32);
}

TEST_F(TextureExport, APngShowsEveryFormatAsAViewerWould) {
    Words formats = {"bc7", "bc1", "bc6h", "rgba16f"};
    formats.insert(formats.end(), has_astc() ? 1 : 0, "astc4x4");
    const Image tilted = paint(24, 24, [](int, int) { return texel(51, 128, 230); });
    for (const std::string& format : formats) {
        convert("a.png", png(photo), {"--format", format});
        EXPECT_GT(psnr(image_in(export_as("a.png.ktex", "a.png")), photo), 34) << format;
        convert("n.png", png(tilted), {"--use", "normal", "--format", format == "bc7" ? "bc5" : format});
        EXPECT_GT(psnr(image_in(export_as("n.png.normal.ktex", "n.png")), tilted), 44) << format;
    }
}

TEST_F(TextureExport, ReplacesOnlyItsOwnFilesAndNamesAWrongCall) {
    convert("a.png", png(photo));
    for (const char* name : {"a.dds", "a.ktx2"}) {
        write(name, export_as("a.png.ktex", name) + "edited");
        EXPECT_EQ(kiln({"export", "out/a.png.ktex", "-o", name}).status, 1) << name;
    }
    EXPECT_EQ(kiln({"export", "out/a.png.ktex", "-o", "art/a.png"}).status, 1);
    EXPECT_THAT(kiln({"export", "out/a.png.ktex", "-o", "a.obj"}).err, HasSubstr(".ktx2, .dds or .png"));
    EXPECT_THAT(kiln({"export", "out/a.png.ktex", "-o", "b.png", "--lod", "9"}).err, HasSubstr("its last is 5"));
    if (has_astc()) {
        convert("a.png", png(photo), {"--format", "astc8x8"});
        EXPECT_THAT(kiln({"export", "out/a.png.ktex", "-o", "b.dds"}).err, HasSubstr("astc8x8, which DDS cannot hold"));
    }
}

TEST_F(TextureExport, InspectAndTheReportGiveThePsnr) {
    convert("a.png", png(photo), {"--report", "report.json"});
    const double measured = psnr(decoded(open<Texture>("a.png.ktex")), photo);
    EXPECT_NEAR(nlohmann::json::parse(kiln({"inspect", "out/a.png.ktex", "--json"}).out)["psnr"], measured, 0.01);
    EXPECT_NEAR(nlohmann::json::parse(read("report.json"))["assets"][0]["psnr"], measured, 0.01);
}

} // namespace
} // namespace kiln::test
