#include <gmock/gmock.h>
#include <zlib.h>

#include "kiln/texture.hpp"

namespace kiln::test {
namespace {

using testing::ElementsAre;

std::vector<std::uint8_t> decode(TextureFormat format, const std::vector<std::uint8_t>& blocks, std::uint32_t width,
                                 std::uint32_t height) {
    std::vector<std::uint8_t> rgba(std::size_t{4} * width * height);
    decode_mip(format, {width, height, std::as_bytes(std::span(blocks))}, rgba);
    return rgba;
}

/// 64 blocks of noise in one mode, with each value of the six bits that follow the mode: every partition.
std::vector<std::uint8_t> noise_blocks(unsigned mode) {
    std::vector<std::uint8_t> bytes;
    std::uint32_t state = mode + 1;
    for (unsigned block = 0; block < 64; ++block) {
        for (int byte = 0; byte < 16; ++byte) {
            state = state * 1664525 + 1013904223;
            bytes.push_back(static_cast<std::uint8_t>(state >> 24U));
        }
        std::uint8_t* start = &bytes[16 * block];
        const unsigned word =
            ((start[0] | start[1] << 8U) & ~((1U << (mode + 7)) - 1)) | 1U << mode | block << (mode + 1);
        start[0] = static_cast<std::uint8_t>(word);
        start[1] = static_cast<std::uint8_t>(word >> 8U);
    }
    return bytes;
}

TEST(BlockDecoding, Bc7AgreesWithAnotherDecoder) {
    // The CRC-32 of what Pillow decodes from the same blocks in a DDS file.
    const std::vector<std::pair<unsigned, std::uint32_t>> references = {
        {0, 0xAC16B2B2U}, {1, 0x8AE9DDFAU}, {2, 0xD381F1D0U}, {3, 0x7FE24600U},
        {4, 0xCF1BBF3CU}, {5, 0xB52B0D8BU}, {6, 0xA8A378B6U}, {7, 0x9A3DCA1AU}};
    for (const auto& [mode, checksum] : references) {
        const std::vector<std::uint8_t> rgba = decode(TextureFormat::Bc7, noise_blocks(mode), 256, 4);
        EXPECT_EQ(crc32_z(0, rgba.data(), rgba.size()), checksum) << "mode " << mode;
    }
}

TEST(BlockDecoding, Bc1HasFourColoursOrThreeAndClear) {
    EXPECT_THAT(decode(TextureFormat::Bc1, {0x00, 0xF8, 0x1F, 0x00, 0b11100100, 0, 0, 0}, 4, 1),
                ElementsAre(255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255));
    EXPECT_THAT(decode(TextureFormat::Bc1, {0x1F, 0x00, 0x00, 0xF8, 0b00001110, 0, 0, 0}, 2, 1),
                ElementsAre(127, 0, 127, 255, 0, 0, 0, 0));
}

TEST(BlockDecoding, Bc5IsTwoBc4Blocks) {
    // Indices 2 and 7, in a palette of eight and in one of six.
    EXPECT_THAT(decode(TextureFormat::Bc5, {70, 0, 0b111010, 0, 0, 0, 0, 0, 0, 50, 0b111010, 0, 0, 0, 0, 0}, 2, 1),
                ElementsAre(60, 10, 0, 255, 10, 255, 0, 255));
}

} // namespace
} // namespace kiln::test
