#include <cstring>

#include <set>
#include "cook/sealing.hpp"
#include "kiln/animation_set.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

constexpr std::size_t trailer_size = 32;

Blob blob_of(const std::string& content) {
    const pipeline::ByteSpan bytes = pipeline::as_bytes(content);
    return Blob::from_vector({bytes.begin(), bytes.end()}, "bytes");
}

/// The file with a trailer that fits its changed content, as only the checks of structure can then refuse it.
Blob resealed(const std::string& file) {
    return Blob::from_vector(format::seal(pipeline::as_bytes(file).first(file.size() - trailer_size)), "bytes");
}

class CookedFile : public Workspace {
protected:
    CookedFile() {
        Arm arm;
        arm.file.add_texture(arm.file.add_material(arm.mesh, "skin", {1, 1, 1}), "DiffuseColor", "skin.png");
        write("art/skin.png", png(four_colors(8)));
        convert("arm.fbx", arm.file.binary());
    }

    template <class Check>
    void for_each_kind(Check check) const {
        check(read("out/arm.fbx.kmodel"), Model::open);
        check(read("out/arm.fbx.0.kmesh"), Mesh::open);
        check(read("out/arm.fbx.kanim"), AnimationSet::open);
        check(read("out/skin.png.ktex"), Texture::open);
    }

    /// Where in the mesh's file a view of it starts.
    static std::size_t offset_of(const Mesh& mesh, const void* view) {
        return static_cast<std::size_t>(static_cast<const std::byte*>(view) - mesh.file().bytes().data());
    }
};

TEST_F(CookedFile, EveryTruncationIsRefusedEvenIfTrusted) {
    for_each_kind([](const std::string& file, auto open_as) {
        ASSERT_TRUE(open_as(blob_of(file), Trust::Checked));
        for (std::size_t size = 0; size < file.size(); ++size) {
            ASSERT_FALSE(open_as(blob_of(file.substr(0, size)), Trust::Trusted)) << size;
        }
        EXPECT_FALSE(open_as(blob_of(file + '\0'), Trust::Trusted));
    });
}

TEST_F(CookedFile, EveryFlippedBitIsRefused) {
    for_each_kind([](std::string file, auto open_as) {
        for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
            file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
            ASSERT_FALSE(open_as(blob_of(file), Trust::Checked)) << bit;
            file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
        }
    });
}

/// Sets each byte of the file to 99 in turn, and returns the reports of that number as an unknown value.
template <class Open>
std::set<std::string> unknown_values_in(const std::string& file, Open open) {
    std::set<std::string> causes;
    for (std::size_t at = 0; at < file.size() - trailer_size; ++at) {
        const auto changed = open(resealed(std::string(file).replace(at, 1, 1, 'c')), Trust::Checked);
        if (!changed && changed.error().code == ErrorCode::NewerVersion &&
            changed.error().cause.find(" 99,") != std::string::npos) {
            causes.insert(changed.error().cause);
        }
    }
    return causes;
}

TEST_F(CookedFile, AnUnknownEnumValueAsksForANewerKilnAndIsNotCalledDamage) {
    EXPECT_THAT(unknown_values_in(read("out/skin.png.ktex"), Texture::open),
                ElementsAre("it uses texture format 99, which this kiln does not know; update kiln"));
    EXPECT_THAT(unknown_values_in(read("out/arm.fbx.0.kmesh"), Mesh::open),
                ElementsAre(HasSubstr("vertex attribute 99"), HasSubstr("vertex format 99")));
}

TEST_F(CookedFile, EachKindIsWrittenAtItsOldestVersionAndNamedWhenItIsNewer) {
    for_each_kind([](const std::string& file, auto open_as) {
        const FileInfo info = identify(blob_of(file)).value();
        EXPECT_EQ(info.version, info.kind == FileKind::AnimationSet ? 2 : 1);
        const Blob newer =
            Blob::from_vector(format::seal(pipeline::as_bytes(file).first(file.size() - trailer_size), 9), "bytes");
        EXPECT_THAT(open_as(newer, Trust::Checked).error().cause,
                    HasSubstr(fmt::format("{} format version 9, and this kiln reads up to ", to_string(info.kind))));
    });
}

TEST_F(CookedFile, ANewerVersionIsRefusedByItsNumber) {
    std::string file = read("out/arm.fbx.kmodel");
    file[file.size() - 8] = 7;
    const Error error = Model::open(blob_of(file)).error();
    EXPECT_EQ(error.code, ErrorCode::NewerVersion);
    EXPECT_THAT(error.message(), AllOf(HasSubstr("bytes: "), HasSubstr("version 7")));
}

TEST_F(CookedFile, ErrorsSayWhatKindOfFaultItIs) {
    EXPECT_EQ(open_file<Model>(path("out/arm.fbx.kanim").string()).error().code, ErrorCode::WrongKind);
    EXPECT_EQ(open_file<Model>(path("art/arm.fbx").string()).error().code, ErrorCode::WrongKind);
    EXPECT_EQ(open_file<Model>(path("nothing").string()).error().code, ErrorCode::NotFound);
    EXPECT_EQ(open_file<Model>(path("out").string()).error().code, ErrorCode::Unreadable);
}

TEST_F(CookedFile, AnIndexOutOfRangeIsRefusedUnlessTrusted) {
    const Mesh sound = mesh("arm.fbx");
    std::string file = read("out/arm.fbx.0.kmesh");
    file[offset_of(sound, sound.index_data().data())] = static_cast<char>(sound.vertex_count());
    EXPECT_THAT(Mesh::open(resealed(file)).error().cause, HasSubstr("index"));
    EXPECT_TRUE(Mesh::open(resealed(file), Trust::Trusted));
}

TEST_F(CookedFile, AJointOutOfRangeIsRefused) {
    const Mesh sound = mesh("arm.fbx");
    std::string file = read("out/arm.fbx.0.kmesh");
    file[offset_of(sound, sound.find_stream(Attribute::Joints0)->data.data())] = 2;
    EXPECT_THAT(Mesh::open(resealed(file)).error().cause, HasSubstr("joint"));
}

TEST_F(CookedFile, ARangePastTheIndicesIsRefusedEvenIfTrusted) {
    const Mesh sound = mesh("arm.fbx");
    std::string file = read("out/arm.fbx.0.kmesh");
    file[offset_of(sound, &sound.lod(0).ranges[0].first)] = 3;
    EXPECT_THAT(Mesh::open(resealed(file), Trust::Trusted).error().cause, HasSubstr("range"));
}

TEST_F(CookedFile, TheCallersBytesAreUsedInPlaceAndAligned) {
    const std::string file = read("out/arm.fbx.0.kmesh");
    std::vector<std::byte> memory(file.size() + 4);
    std::memcpy(memory.data(), file.data(), file.size());
    const Mesh in_place = Mesh::open(Blob::from_memory(std::span(memory).first(file.size()), "mine")).value();
    for (std::size_t stream = 0; stream < in_place.stream_count(); ++stream) {
        const std::ptrdiff_t offset = in_place.stream(stream).data.data() - memory.data();
        EXPECT_TRUE(offset > 0 && offset < std::ssize(memory) && offset % 16 == 0) << offset;
    }
    std::memcpy(memory.data() + 4, file.data(), file.size());
    EXPECT_THAT(Mesh::open(Blob::from_memory(std::span(memory).subspan(4), "mine")).error().cause,
                HasSubstr("multiple of 16"));
}

TEST_F(CookedFile, ALargeFileIsMappedUntilItsLastViewGoes) {
    KILN_NEEDS_POSIX("/proc")
    convert("ball.obj", obj(art::sphere(1, 40, 40)));
    std::optional<Mesh> ball = mesh("ball.obj");
    EXPECT_THAT(read("/proc/self/maps"), HasSubstr("ball.obj.0.kmesh"));
    ball.reset();
    EXPECT_THAT(read("/proc/self/maps"), Not(HasSubstr("ball.obj.0.kmesh")));
}

TEST_F(CookedFile, AMeshFromAnotherBuildDoesNotFitTheModel) {
    convert("cube.obj", obj(cube()));
    write("out/arm.fbx.0.kmesh", read("out/cube.obj.0.kmesh"));
    const Error error = open_mesh(model("arm.fbx"), 0).error();
    EXPECT_EQ(error.code, ErrorCode::Mismatch);
    EXPECT_THAT(error.cause, AllOf(HasSubstr("0 joints"), HasSubstr("2 joints")));
    EXPECT_EQ(kiln({"verify", "out"}).status, 1);
}

TEST_F(CookedFile, FlatcReadsEachKind) {
    KILN_NEEDS_POSIX("the build machine's flatc")
    for (const auto& [schema, file, expected] : {std::tuple("model", "arm.fbx.kmodel", "Column"),
                                                 {"mesh", "arm.fbx.0.kmesh", "Joints0"},
                                                 {"animation", "arm.fbx.kanim", "Bend"},
                                                 {"texture", "skin.png.ktex", "Bc7"}}) {
        const Outcome outcome =
            run({KILN_FLATC, "--json", "-o", schema, fmt::format("{}/schemas/{}.fbs", KILN_SOURCE_DIR, schema), "--",
                 fmt::format("out/{}", file)});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(files_in(schema).begin()->second, HasSubstr(expected));
    }
}

TEST(Hash, IsXxh3With128Bits) {
    // What `xxhsum -H2` prints for no bytes, and for 4,096 times 'a', which takes the wide path.
    EXPECT_EQ(hash_bytes({}), (Hash{0x6001c324468d497fULL, 0x99aa06d3014798d8ULL}));
    EXPECT_EQ(hash_bytes(pipeline::as_bytes(std::string(4096, 'a'))),
              (Hash{0x88a30670e919701eULL, 0xe594ed23b8692176ULL}));
}

} // namespace
} // namespace kiln::test
