#include <zlib.h>

#include "base/parallel.hpp"
#include "cook/texture/cook_texture.hpp"
#include "format/texture_formats.hpp"
#include "pack/compression.hpp"
#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

Texture with_rdo(const Image& image, TextureFormat format, float rdo,
                 pipeline::TextureUse use = pipeline::TextureUse::Data) {
    const pipeline::Bytes file = pipeline::cook_texture(image, use, {.format = format, .mips = false, .rdo = rdo}, {});
    return Texture::open(Blob::from_vector(file, "texture")).value();
}

std::size_t packed_size(const Texture& texture) {
    const std::optional<pipeline::Compressed> packed = pipeline::compress(texture.file());
    return packed ? packed->bytes.size() : texture.file().bytes().size();
}

double zlib_size(const Texture& texture) {
    const pipeline::ByteSpan bytes = texture.mip(0).data;
    std::vector<Bytef> packed(compressBound(static_cast<uLong>(bytes.size())));
    auto size = static_cast<uLongf>(packed.size());
    compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()), 9);
    return static_cast<double>(size);
}

TEST(Rdo, PacksSmallerWithinFourDecibelsAndStatesItsTrueError) {
    const Image image = photograph(128, 128);
    for (const TextureFormat format :
         {TextureFormat::Bc1, TextureFormat::Bc4, TextureFormat::Bc5, TextureFormat::Bc7}) {
        SCOPED_TRACE(to_string(format));
        const std::size_t channels = std::min(format::info_of(format).channels, 3U);
        const Texture plain = with_rdo(image, format, 0.0F);
        const Texture small = with_rdo(image, format, 1.0F);
        EXPECT_LT(packed_size(small), packed_size(plain) * 9 / 10);
        EXPECT_LT(zlib_size(small), zlib_size(plain) * 0.97);
        const double before = psnr(decoded(plain), image, channels);
        const double after = psnr(decoded(small), image, channels);
        EXPECT_GE(after, std::min(before, 48.0) - 4);
        EXPECT_NEAR(20 * std::log10(255 / plain.rms_error().value()), before, 0.01);
        EXPECT_NEAR(20 * std::log10(255 / small.rms_error().value()), after, 0.01);
    }
}

TEST(Rdo, LeavesNoBandsInAGradient) {
    const Image ramp = paint(64, 256, [](int, int y) { return texel(200 - y / 3, 130 - y / 4, 90 - y / 7); });
    const Image stored = decoded(with_rdo(ramp, TextureFormat::Bc7, 1.0F));
    for (std::size_t value = 0; value < 3 * ramp.texels.size(); ++value) {
        ASSERT_NEAR(stored.texels[value / 3][value % 3], ramp.texels[value / 3][value % 3], 1) << value;
    }
}

TEST(Rdo, KeepsClearTexelsClearAndSolidOnesSolid) {
    Image image = photograph(64, 64);
    for (std::size_t index = 0; index < image.texels.size(); ++index) {
        image.texels[index][3] = index % 64 < 22 ? 0 : 255;
    }
    for (const TextureFormat format : {TextureFormat::Bc1, TextureFormat::Bc7}) {
        const Image plain = decoded(with_rdo(image, format, 0.0F, pipeline::TextureUse::Color));
        const Image small = decoded(with_rdo(image, format, 10.0F, pipeline::TextureUse::Color));
        EXPECT_NE(small.texels, plain.texels);
        for (std::size_t index = 0; index < image.texels.size(); ++index) {
            ASSERT_TRUE(plain.texels[index][3] != image.texels[index][3] ||
                        small.texels[index][3] == image.texels[index][3]);
        }
    }
}

TEST(Rdo, DoesNotDependOnTheNumberOfThreads) {
    const Image image = photograph(1024, 272);
    std::array<Hash, 2> hashes;
    for (std::size_t jobs = 1; jobs <= hashes.size(); ++jobs) {
        pipeline::with_jobs(
            jobs, [&] { hashes[jobs - 1] = hash_bytes(with_rdo(image, TextureFormat::Bc4, 1).file().bytes()); });
    }
    EXPECT_EQ(hashes[0], hashes[1]);
}

} // namespace
} // namespace kiln::test
