#include "format/writing.hpp"
#include "pack/compression.hpp"
#include "pack/mesh_segments.hpp"
#include "pack/texture_segments.hpp"
#include "support/dice.hpp"
#include "support/hdr.hpp"
#include "support/workspace.hpp"

#include <zstd.h>

namespace kiln::test {
namespace {

using pipeline::Bytes;

/// Unlike `compress`, it does not fall back on plain zstd.
bool survives(const pipeline::Segments& segments, const Blob& file, std::size_t cut = 0) {
    Bytes stored(ZSTD_compressBound(segments.bytes().size()));
    stored.resize(
        ZSTD_compress(stored.data(), stored.size(), segments.bytes().data(), segments.bytes().size() - cut, 1));
    Bytes bytes(file.bytes().size());
    return format::decompress(format::Storage::Segments, stored, bytes) == format::Unpacked::Whole &&
           std::ranges::equal(bytes, file.bytes());
}

TEST(PackCoding, AnyBlocksComeBackExactly) {
    Dice dice;
    for (const TextureFormat format :
         {TextureFormat::Bc1, TextureFormat::Bc4, TextureFormat::Bc5, TextureFormat::Bc7}) {
        Bytes blocks(mip_size(format, 256, 128));
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            // Every mode is equally likely, and some blocks repeat.
            const int value = at % 16 == 0 ? (dice.below(256) | 1) << dice.below(8) : dice.below(256);
            blocks[at] = at > 1024 && at / 64 % 7 == 0 ? blocks[at - (at / 64 % 2 == 0 ? 16 : 1024)]
                                                       : static_cast<std::byte>(value);
        }
        const Blob file = Blob::from_vector(format::write_texture({format, false, 256, 128, 1, {blocks}}), "");
        const pipeline::Segments segments = pipeline::texture_segments(Texture::open(file).value()).value();
        EXPECT_GT(segments.breaks().size(), 10U);
        EXPECT_TRUE(survives(segments, file)) << to_string(format);
        EXPECT_FALSE(survives(segments, file, 1));
    }
}

using PackedMeshes = Workspace;

TEST_F(PackedMeshes, EveryLayoutComesBackExactly) {
    convert("ball.obj", obj(art::sphere(1, 24, 48)));
    convert("hard.obj", obj(art::sphere(1, 24, 48)), {"--recompute-normals", "--crease", "0", "--lods", "1"});
    convert("huge.obj", obj(art::sphere(300, 24, 48)));
    convert("floats.obj", obj(art::sphere(1, 24, 48)), {"--layout", "float", "--meshlets"});
    convert("arm.fbx", Arm().file.binary());
    EXPECT_EQ(mesh("huge.obj").stream(0).format, VertexFormat::Float32x3);
    for (const char* name : {"ball.obj", "hard.obj", "huge.obj", "floats.obj", "arm.fbx"}) {
        EXPECT_TRUE(survives(pipeline::mesh_segments(mesh(name)).value(), mesh(name).file())) << name;
    }
}

TEST_F(PackedMeshes, ASmoothMeshTakesUnderFourBytesATriangleAndLessAtALowerPrecision) {
    const auto packed_size = [this](double radius, const Words& flags) {
        convert("ball.obj", obj(art::sphere(radius, 64, 128)), flags);
        EXPECT_FALSE(mesh("ball.obj").tree().empty());
        return pipeline::compress(mesh("ball.obj").file()).value().bytes.size();
    };
    EXPECT_LT(packed_size(1, {"--lods", "1"}), 4U * 2 * 64 * 128);
    EXPECT_LT(packed_size(20, {"--lods", "1", "--precision", "0.002"}), packed_size(20, {"--lods", "1"}) * 19 / 20);
}

TEST_F(PackedMeshes, AFlatShadedScanIsReportedAndCanBeSmoothed) {
    Dice dice;
    Shape scan = art::sphere(1, 64, 128);
    std::string text = "s off\n";
    for (const auto& position : scan.positions) {
        const double bump = dice.between(1, 1.004);
        text += fmt::format("v {} {} {}\n", position.x * bump, position.y * bump, position.z * bump);
    }
    text += "s 1\nf 1 2 3\ns off\n";
    for (const auto& face : scan.faces) {
        for (std::size_t corner = 2; corner < face.size(); ++corner) {
            text += fmt::format("f {} {} {}\n", face[0] + 1, face[corner - 1] + 1, face[corner] + 1);
        }
    }
    EXPECT_THAT(convert("scan.obj", text, {"--lods", "1"}),
                AllOf(HasSubstr("is flat-shaded"), HasSubstr("[flat-shading]")));
    const std::size_t flat = mesh("scan.obj").vertex_count();
    EXPECT_THAT(convert("scan.obj", text, {"--lods", "1", "--recompute-normals"}), Not(HasSubstr("flat")));
    EXPECT_LT(4 * mesh("scan.obj").vertex_count(), flat);
}

} // namespace
} // namespace kiln::test
