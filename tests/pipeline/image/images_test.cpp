#include <cstdio>

#include <gmock/gmock.h>
#include <jpeglib.h>
#include <webp/encode.h>
#include <zlib.h>

#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/sample_files.hpp"

namespace kiln::test {
namespace {

using namespace std::string_literals;
using art::raw;
using pipeline::Code;
using testing::ElementsAre;

Image read(const std::string& file) {
    return pipeline::read_image(pipeline::as_bytes(file), {});
}

std::optional<Code> fault(const std::string& file) {
    try {
        (void)read(file);
        return std::nullopt;
    } catch (const pipeline::Failure& failure) {
        return failure.code();
    }
}

std::string big_endian(std::size_t number) {
    std::string bytes = raw(static_cast<std::uint32_t>(number));
    std::ranges::reverse(bytes);
    return bytes;
}

std::string png_chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return big_endian(data.size()) + body +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// `rows` has each row's filter byte.
std::string png_of(std::size_t width, std::size_t height, char depth, char type, const std::string& rows,
                   const std::string& chunks = "", bool interlaced = false) {
    std::string packed(256, '\0');
    auto size = static_cast<uLongf>(packed.size());
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()),
             static_cast<uLong>(rows.size()));
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR", big_endian(width) + big_endian(height) + raw(depth, type, '\0', '\0', interlaced)) +
           chunks + png_chunk("IDAT", packed.substr(0, size)) + png_chunk("IEND", "");
}

std::string tga_of(char kind, char bits, char flags, const std::string& data, std::uint16_t colors = 0) {
    const std::uint16_t side = 2;
    return raw('\0', colors > 0, kind, std::uint16_t{0}, colors, static_cast<char>(colors > 0 ? 24 : 0), 0, side, side,
               bits, flags) +
           data;
}

std::string bmp_of(int height, std::uint16_t bits, int compression, const std::string& palette,
                   const std::string& pixels) {
    const int colors = bits <= 8 ? static_cast<int>(palette.size() / 4) : 0;
    return "BM" +
           raw(0, 0, static_cast<int>(54 + palette.size()), 40, 2, height, std::uint16_t{1}, bits, compression, 0, 0, 0,
               colors, 0) +
           palette + pixels;
}

std::string jpeg_of(Image image, bool progressive) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct state{};
    state.err = jpeg_std_error(&errors);
    jpeg_create_compress(&state);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&state, &bytes, &size);
    state.image_width = image.width;
    state.image_height = image.height;
    state.input_components = 4;
    state.in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, 95, TRUE);
    if (progressive) {
        jpeg_simple_progression(&state);
    }
    jpeg_start_compress(&state, TRUE);
    for (std::size_t first = 0; first < image.texels.size(); first += image.width) {
        JSAMPROW row = image.texels[first].data();
        jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
    std::string file(reinterpret_cast<const char*>(bytes), size);
    std::free(bytes);
    return file;
}

auto is_four_colors() {
    return ElementsAre(red, green, blue, white);
}

TEST(Images, ReadsPngOfEveryKind) {
    EXPECT_THAT(read(png_of(2, 1, 1, 0, "\0\x80"s)).texels, ElementsAre(white, texel(0, 0, 0)));
    EXPECT_THAT(read(png_of(1, 1, 8, 4, "\0\x10\x20"s)).texels, ElementsAre(texel(16, 16, 16, 32)));
    EXPECT_THAT(read(png_of(1, 1, 8, 2, "\0\1\2\3"s, png_chunk("tRNS", "\0\1\0\2\0\3"s))).texels,
                ElementsAre(texel(1, 2, 3, 0)));
    EXPECT_THAT(read(png_of(2, 1, 4, 3, "\0\x10"s, png_chunk("PLTE", "\1\2\3\4\5\6") + png_chunk("tRNS", "\7"))).texels,
                ElementsAre(texel(4, 5, 6), texel(1, 2, 3, 7)));
    EXPECT_THAT(read(png_of(2, 2, 8, 2, "\0\xFF\0\0"s + "\0\0\xFF\0"s + "\0\0\0\xFF\xFF\xFF\xFF"s, "", true)).texels,
                is_four_colors());
    const Image fine = read(png_of(1, 1, 16, 0, "\0\x12\x34"s));
    EXPECT_THAT(fine.texels, ElementsAre(texel(0x12, 0x12, 0x12)));
    EXPECT_THAT(fine.fine_red, ElementsAre(0x1234));
}

TEST(Images, APngsGammaChunkDoesNotChangeItsValues) {
    EXPECT_THAT(read(png_of(1, 1, 8, 0, "\0\x40"s, png_chunk("gAMA", big_endian(100000)))).texels,
                ElementsAre(texel(64, 64, 64)));
}

TEST(Images, ReadsTgaFromAnyCornerWithRunsAndPalettes) {
    const std::string r = "\0\0\xFF"s;
    const std::string g = "\0\xFF\0"s;
    const std::string b = "\xFF\0\0"s;
    const std::string w = "\xFF\xFF\xFF";
    EXPECT_THAT(read(tga_of(2, 24, 0, b + w + r + g)).texels, is_four_colors());
    EXPECT_THAT(read(tga_of(2, 24, 32, r + g + b + w)).texels, is_four_colors());
    EXPECT_THAT(read(tga_of(2, 24, 48, g + r + w + b)).texels, is_four_colors());
    EXPECT_THAT(read(tga_of(2, 16, 32, "\0\x7C\xE0\3\x1F\0\xFF\x7F"s)).texels, is_four_colors());
    EXPECT_THAT(read(tga_of(1, 8, 32, w + b + g + r + "\3\2\1\0"s, 4)).texels, is_four_colors());
    EXPECT_THAT(read(tga_of(10, 32, 40, "\x82" + r + "\7" + '\0' + g + "\xFF")).texels,
                ElementsAre(texel(255, 0, 0, 7), texel(255, 0, 0, 7), texel(255, 0, 0, 7), green));
    EXPECT_THAT(read(tga_of(11, 8, 0, "\x83\x09")).texels, testing::Each(texel(9, 9, 9)));
    EXPECT_THAT(read(tga_of(10, 32, 0, "\x83" + r + '\0')).texels, testing::Each(red));
}

TEST(Images, ReadsBmpWithPaddingPalettesMasksAndRuns) {
    const std::string palette = raw(0xFF0000, 0x00FF00, 0x0000FF, 0xFFFFFF);
    EXPECT_THAT(read(bmp_of(2, 24, 0, "", "\xFF\0\0\xFF\xFF\xFF??\0\0\xFF\0\xFF\0"s)).texels, is_four_colors());
    EXPECT_THAT(read(bmp_of(-2, 32, 0, "", palette)).texels, is_four_colors());
    EXPECT_THAT(read(bmp_of(-2, 4, 0, palette, raw(0x01, 0x23))).texels, is_four_colors());
    EXPECT_THAT(read(bmp_of(-2, 16, 3, raw(0xF800, 0x7E0, 0x1F), "\0\xF8\xE0\7\x1F\0\xFF\xFF"s)).texels,
                is_four_colors());
    EXPECT_THAT(read(bmp_of(2, 8, 1, palette, "\1\2\1\3\0\0\1\0\1\1\0\1"s)).texels, is_four_colors());
    EXPECT_THAT(read(bmp_of(2, 4, 2, palette, "\2\x23\0\0\2\x01\0\1"s)).texels, is_four_colors());
}

TEST(Images, ReadsJpeg) {
    const Image gradient = paint(40, 24, [](int x, int y) { return texel(6 * x, 10 * y, 128); });
    EXPECT_GT(psnr(read(jpeg_of(gradient, false)), gradient, 4), 38);
    EXPECT_GT(psnr(read(jpeg_of(gradient, true)), gradient, 4), 38);
}

TEST(Images, ReadsTiffWebpAndAPsdsMergedImage) {
    EXPECT_THAT(read(four_color_tiff()).texels, is_four_colors());
    // The first row is the right side, from the top.
    EXPECT_THAT(read(four_color_tiff(6)).texels, ElementsAre(blue, red, white, green));
    EXPECT_THAT(read(four_color_psd(false)).texels, is_four_colors());
    EXPECT_THAT(read(four_color_psd(true)).texels, is_four_colors());
    std::uint8_t* bytes = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(four_colors(2).texels.data()->data(), 2, 2, 8, &bytes);
    const std::string webp(reinterpret_cast<const char*>(bytes), size);
    WebPFree(bytes);
    EXPECT_THAT(read(webp).texels, is_four_colors());
    EXPECT_EQ(fault(webp.substr(0, size - 4)), Code::FileTruncated);
}

TEST(Images, ReadsDdsPlainAndInBlocks) {
    EXPECT_THAT(read(small_dds("", raw(0xFFFF0000U, 0xFF00FF00U, 0xFF0000FFU, 0xFFFFFFFFU))).texels, is_four_colors());
    // Red and blue endpoints; the first row takes the first, and the others the second.
    const std::string colors = raw(std::uint16_t{0xF800}, std::uint16_t{0x001F}, 0x55555500U);
    EXPECT_EQ(read(small_dds("DXT1", colors)).texels[3], red);
    EXPECT_EQ(read(small_dds("DXT1", colors)).texels[4], blue);
    EXPECT_EQ(read(small_dds("DXT3", std::string(8, '\x33') + colors)).texels[0], texel(255, 0, 0, 0x33));
    EXPECT_EQ(read(small_dds("DXT5", "\x40"s + std::string(7, '\0') + colors)).texels[15], texel(0, 0, 255, 0x40));
}

TEST(Images, AFileThatIsCutShortIsRefused) {
    for (const std::string& file :
         {small_dds("DXT1", "12345678"), four_color_psd(false), png(four_colors(32)), jpeg_of(four_colors(64), false),
          tga_of(2, 24, 0, std::string(12, 'x')), bmp_of(2, 32, 0, "", std::string(16, 'x'))}) {
        EXPECT_EQ(fault(file.substr(0, file.size() * 3 / 4)), Code::FileTruncated) << file.substr(0, 4);
    }
}

TEST(Images, SizesAreCheckedBeforeMemoryIsTaken) {
    EXPECT_EQ(fault(png_of(16385, 1, 8, 0, "")), Code::Limit);
    EXPECT_EQ(fault(png_of(16384, 16384, 8, 6, "")), Code::FileTruncated);
    EXPECT_EQ(fault(bmp_of(std::numeric_limits<int>::min(), 24, 0, "", "")), Code::Limit);
    EXPECT_EQ(fault(tga_of(1, 8, 0, "rgb\0\0\0\1"s, 1)), Code::FileMalformed);
}

TEST(Images, OtherKindsAreNamed) {
    EXPECT_EQ(fault("GIF89a          some blocks"), Code::TextureUnusable);
    EXPECT_EQ(fault("<!DOCTYPE html><html>Not found</html>"), Code::FileKind);
}

} // namespace
} // namespace kiln::test
