#include <fstream>

#include "format/pack.hpp"
#include "kiln/pack.hpp"
#include "kiln/resource_cache.hpp"
#include "pack/pack_file.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Packs : public SmallProject {
protected:
    Packs() {
        write("art/ball.obj", obj(art::sphere(1, 40, 40)));
        write("art/arm.fbx", Arm().file.binary());
        write("art/data/story.txt", "Once upon a time");
        write("art/data/empty", "");
        write("art/kiln.toml", "[[rule]]\nmatch = 'data/**'\ncopy = true\n");
        build({"--pack", "game.kpack"});
    }

    Words entries(const std::string& pack) const {
        const Outcome outcome = kiln({"inspect", pack, "--json"});
        Words names;
        for (const auto json = nlohmann::json::parse(outcome.out); const auto& entry : json.at("entries")) {
            names.push_back((entry.at("form") == "removed" ? "-" : "") + entry.at("name").get<std::string>());
        }
        return names;
    }

    static std::string content(const Mounts& mounts, const std::string& name) {
        const Result<MountedFile> file = mounts.open(name);
        return file ? std::string(pipeline::as_text(file->blob.bytes())) : "error: " + file.error().cause;
    }
};

TEST_F(Packs, UnpackingGivesTheBuildBackPlainOrCompressed) {
    EXPECT_EQ(kiln({"pack", "out", "-o", "again.kpack"}).status, 0);
    EXPECT_TRUE(read("again.kpack") == read("game.kpack"));
    EXPECT_EQ(kiln({"pack", "out", "-o", "small.kpack", "--compress"}).status, 0);
    EXPECT_LT(read("small.kpack").size(), read("game.kpack").size() * 6 / 10);
    for (const std::string pack : {"game", "small"}) {
        EXPECT_EQ(kiln({"unpack", pack + ".kpack", "-o", pack}).status, 0);
        EXPECT_TRUE(files_in(pack) == files_in("out")) << pack;
        EXPECT_EQ(kiln({"verify", pack + ".kpack", "--source", "art"}).status, 0);
        EXPECT_EQ(kiln({"diff", pack + ".kpack", "out"}).status, 0);
    }
    EXPECT_EQ(read("out/data/story.txt"), "Once upon a time");
}

TEST_F(Packs, EntriesAreAlignedInPlaceAndEqualOnesStoredOnce) {
    KILN_NEEDS_POSIX("/proc")
    const Pack pack = Pack::open(path("game.kpack").string()).value();
    EXPECT_EQ(pack.find("props/a.obj.0.kmesh")->offset, pack.find("props/b.obj.0.kmesh")->offset);
    const PackEntry ball = pack.find("ball.obj.0.kmesh").value();
    EXPECT_EQ(ball.offset % 16, 0U);
    EXPECT_TRUE(read("game.kpack").substr(ball.offset, ball.size) == read("out/ball.obj.0.kmesh"));
    EXPECT_THAT(read("/proc/self/maps"), Not(HasSubstr(path("game.kpack").string())));
    const Mesh mesh = Mesh::open(pack.read(ball).value()).value();
    EXPECT_THAT(read("/proc/self/maps"), HasSubstr(path("game.kpack").string()));
}

TEST_F(Packs, TheCommandsReadEntries) {
    EXPECT_EQ(kiln({"inspect", "game.kpack:arm.fbx.kanim"}).out, kiln({"inspect", "out/arm.fbx.kanim"}).out);
    for (const auto& [source, flags] :
         {std::pair("props/a.obj", Words()), {"arm.fbx", {"--clip", "Bend", "--time", "0.5"}}}) {
        std::ignore = exported(source, flags);
        Words arguments = {"export", fmt::format("game.kpack:{}.kmodel", source), "-o", "packed/model.obj"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        EXPECT_EQ(kiln(arguments).err, "");
        EXPECT_TRUE(files_in("packed") == files_in("export")) << source;
    }
    EXPECT_THAT(kiln({"inspect", "game.kpack:nothing"}).err, HasSubstr("game.kpack:nothing: error: "));
    EXPECT_THAT(run({KILN_PACK_SAMPLE, "game.kpack", "cube.obj.kmodel"}).out,
                has_pattern("20 x LOD 0, 12 triangles each\r?\n2 resources"));
}

TEST_F(Packs, ARootTakesWhatItRefersTo) {
    EXPECT_EQ(kiln({"pack", "out", "-o", "part.kpack", "--root", "props/a.obj", "--root", "**/*.txt"}).status, 0);
    EXPECT_THAT(entries("part.kpack"),
                ElementsAre("data/story.txt", "maps/wood.png.ktex", "props/a.obj.0.kmesh", "props/a.obj.kmodel"));
    EXPECT_THAT(kiln({"pack", "out", "-o", "part.kpack", "--root", "prop/*"}).err, HasSubstr("[pack-root]"));
}

TEST_F(Packs, ADanglingReferenceOrAFailedBuildLeavesThePackAsItWas) {
    KILN_NEEDS_POSIX("symbolic links")
    const std::string before = read("game.kpack");
    EXPECT_THAT(kiln({"pack", "out/props", "-o", "game.kpack"}).err,
                HasSubstr("../maps/wood.png.ktex, which is outside"));
    fs::remove(path("out/maps/wood.png.ktex"));
    const Outcome outcome = kiln({"pack", "out", "-o", "game.kpack"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("out/props/b.obj.kmodel: error"), HasSubstr("[dangling-reference]")));
    EXPECT_THAT(kiln({"pack", "out", "-o", "out/data/story.txt"}).err, HasSubstr("a file of another kind"));
    fs::create_directory_symlink("data", path("out/alias"));
    EXPECT_THAT(kiln({"pack", "out", "-o", "game.kpack"}).err, HasSubstr("out/alias: error: it is a link to a folder"));
    write("art/bad.obj", "f 1 2 3\n");
    EXPECT_EQ(rebuild({"--pack", "game.kpack", "--compress"}).outcome.status, 1);
    EXPECT_TRUE(read("game.kpack") == before);
    EXPECT_EQ(kiln({"build", "art", "-o", "out", "--pack", "game.kpack", "--shard", "1/2"}).status, 2);
}

TEST_F(Packs, APatchHasOnlyWhatChangedAndOverItsBaseIsTheNewBuild) {
    write("art/props/paints.mtl", "newmtl paint\nKd 0 1 0\nmap_Kd wood.png\n");
    fs::remove(path("art/data/story.txt"));
    build({"--pack", "patch.kpack", "--base", "game.kpack"});
    EXPECT_THAT(entries("patch.kpack"), ElementsAre("-data/story.txt", "props/a.obj.kmodel", "props/b.obj.kmodel"));
    EXPECT_EQ(kiln({"verify", "patch.kpack"}).status, 0);
    EXPECT_EQ(kiln({"verify", "game.kpack", "patch.kpack"}).status, 0);
    Mounts mounts;
    ASSERT_TRUE(mounts.add(path("game.kpack").string()) && mounts.add(path("patch.kpack").string()));
    EXPECT_EQ(mounts.names().value(), names_in("out"));
    for (const auto& [name, bytes] : files_in("out")) {
        EXPECT_TRUE(content(mounts, name) == bytes) << name;
    }
    EXPECT_EQ(mounts.open("data/story.txt").error().code, ErrorCode::NotFound);
    build({"--pack", "next.kpack", "--base", "game.kpack", "--base", "patch.kpack"});
    EXPECT_THAT(entries("next.kpack"), IsEmpty());
    EXPECT_THAT(kiln({"verify", "game.kpack", "next.kpack"}).err, HasSubstr("a patch for another pack"));
    EXPECT_THAT(kiln({"verify", "game.kpack", "patch.kpack", "patch.kpack"}).err, HasSubstr("patched already"));
}

TEST_F(Packs, ACopyIsBuiltAndRemovedLikeAnyOutputAndNeverOntoItsSource) {
    EXPECT_THAT(rebuild().with("built"), IsEmpty());
    write("art/data/story.txt", "The end");
    fs::remove(path("art/data/empty"));
    EXPECT_THAT(rebuild().with("built"), ElementsAre("data/story.txt"));
    EXPECT_THAT(names_in("out/data"), ElementsAre("story.txt"));
    EXPECT_THAT(rebuild({}, "art").outcome.err, HasSubstr("nothing is copied"));
    fs::remove(path("art/kiln.toml"));
    rebuild({}, "art");
    EXPECT_EQ(read("art/data/story.txt"), "The end");
}

TEST_F(Packs, LaterMountsShadowEarlierOnesAndAReplacedPackIsReloaded) {
    Mounts mounts;
    write("mod/data/story.txt", "Modded");
    ASSERT_TRUE(mounts.add(path("game.kpack").string()) && mounts.add(path("mod").string()));
    EXPECT_EQ(content(mounts, "data/story.txt"), "Modded");
    ResourceCache cache(mounts);
    const Handle<Mesh> old = cache.load<Mesh>("ball.obj.0.kmesh").value();
    std::ignore = cache.load<Mesh>("cube.obj.0.kmesh");
    write("art/ball.obj", obj(art::quad()));
    build({"--pack", "game.kpack"});
    EXPECT_THAT(cache.reload().changed, ElementsAre("ball.obj.0.kmesh"));
    EXPECT_EQ(cache.load<Mesh>("ball.obj.0.kmesh").value()->vertex_count(), 4U);
    EXPECT_TRUE(Mesh::open(old->file()));
}

TEST_F(Packs, NoNameOrLinkReachesOutsideAMount) {
    KILN_NEEDS_POSIX("symbolic links")
    write("secret", "hidden");
    fs::create_symlink("../secret", path("out/link"));
    fs::create_symlink("data/story.txt", path("out/alias"));
    Mounts mounts;
    ASSERT_TRUE(mounts.add(path("out").string()));
    for (const std::string& name : Words{"../secret", "data/../../secret", path("secret").string(), "..\\secret",
                                         "link", "", std::string("alias\0x", 7)}) {
        EXPECT_EQ(mounts.open(name).error().code, ErrorCode::WrongName) << name;
    }
    EXPECT_EQ(content(mounts, "./props/../alias"), "Once upon a time");
}

TEST_F(Packs, NoNameOrLinkReachesOutsideTheUnpackFolder) {
    KILN_NEEDS_POSIX("symbolic links")
    Blob file = Blob::from_file(path("art/data/story.txt").string()).value();
    fs::create_directories(path("into"));
    fs::create_directory_symlink("..", path("into/up"));
    for (const std::string& name : Words{"../escaped", path("escaped").string(), "a/../../escaped", "up/escaped"}) {
        const pipeline::PackItem item{name, file.bytes().size(), hash_bytes(file.bytes())};
        pipeline::write_pack_file(path("bad.kpack").string(), {&item, 1}, {},
                                  [&file](const std::string&) { return file; });
        EXPECT_EQ(kiln({"unpack", "bad.kpack", "-o", "into"}).status, 1) << name;
        EXPECT_FALSE(fs::exists(path("escaped")));
    }
}

TEST_F(Packs, DamageAnywhereIsAnErrorAndNeverOtherBytesOrAMiss) {
    ASSERT_EQ(kiln({"pack", "out", "-o", "small.kpack", "--compress", "--root", "cube.obj", "--root", "data/*"}).status,
              0);
    const std::string sound = read("small.kpack");
    const Words names = entries("small.kpack");
    const auto files = files_in("out");
    for (std::size_t at = 0; at < sound.size(); ++at) {
        write("bad.kpack", sound.substr(0, at));
        ASSERT_FALSE(Pack::open(path("bad.kpack").string(), Trust::Trusted)) << at;
        write("bad.kpack", std::string(sound).replace(at, 1, 1, static_cast<char>(sound[at] ^ 1 << at % 8)));
        for (const Trust trust : {Trust::Checked, Trust::Trusted}) {
            Mounts mounts;
            for (const std::string& name : mounts.add(path("bad.kpack").string(), trust) ? names : Words()) {
                const Result<MountedFile> file = mounts.open(name);
                ASSERT_TRUE(trust == Trust::Trusted || (file ? pipeline::as_text(file->blob.bytes()) == files.at(name)
                                                             : file.error().code == ErrorCode::Damaged))
                    << at << name;
            }
        }
    }
}

TEST_F(Packs, ANewerVersionIsRefusedByItsNumber) {
    write("new.kpack", read("game.kpack").replace(offsetof(format::PackHead, version), 1, 1, 9));
    EXPECT_THAT(kiln({"verify", "new.kpack"}).err, HasSubstr("format version 9"));
}

TEST_F(Packs, OneOverFourGibibytesWorks) {
    constexpr std::uint64_t size = (4ULL << 30U) + 100;
    write("out/a_film", "start");
    fs::resize_file(path("out/a_film"), size);
    ASSERT_EQ(kiln({"pack", "out", "-o", "large.kpack"}).err, "");
    const Pack pack = Pack::open(path("large.kpack").string(), Trust::Trusted).value();
    const PackEntry ball = pack.find("ball.obj.0.kmesh").value();
    EXPECT_GT(ball.offset, size);
    EXPECT_TRUE(Mesh::open(pack.read(ball).value()));
    EXPECT_EQ(pack.read(pack.find("a_film").value())->bytes().size(), size);
}

} // namespace
} // namespace kiln::test
