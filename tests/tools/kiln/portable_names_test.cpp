#include "kiln/mounts.hpp"
#include "os/whole_files.hpp"
#include "pack/pack_file.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

using PortableNames = SmallProject;

TEST_F(PortableNames, OneThatWindowsCannotHoldGetsAWarningAndIsBuilt) {
    KILN_NEEDS_POSIX("such names")
    for (const char* name : {"CON.obj", "aux.x/a.obj", "a:b.obj"}) {
        write(std::string("art/") + name, obj(cube()));
    }
    for (const char* round : {"built", "fresh"}) {
        const Built built = rebuild();
        EXPECT_EQ(built.with(round).size(), 7U);
        EXPECT_THAT(built.outcome.err, AllOf(HasSubstr("art/CON.obj: warning: Windows cannot hold"),
                                             HasSubstr("'aux' is the name of a device"), HasSubstr("it has ':' in it"),
                                             HasSubstr("[name-windows]")));
        EXPECT_EQ(std::ranges::count(built.outcome.err, '\n'), 3);
    }
}

TEST_F(PortableNames, NamesInAnyAlphabetReachFilesMessagesAndTheLog) {
    write("Kunst ß/модели/箱.obj", "mtllib 色.mtl\nusemtl a\n" + obj(cube()));
    const Outcome outcome = kiln({"build", "Kunst ß", "-o", "out/выход", "--log", "日誌.txt", "--pack", "été.kpack"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("Kunst ß/модели/箱.obj"), HasSubstr("色.mtl"), Not(HasSubstr("\r"))));
    EXPECT_THAT(read("日誌.txt"), HasSubstr("модели/箱.obj"));
    EXPECT_EQ(model("выход/модели/箱.obj").lod(0).triangles, 12U);
    EXPECT_EQ(kiln({"inspect", "été.kpack:модели/箱.obj.kmodel"}).status, 0);
}

TEST_F(PortableNames, ATextureIsNamedAsItsFileIsAndNotAsAModelSpellsIt) {
    write("loud/Maps/wood.png", plain_png(red));
    write("loud/quad.fbx", textured_fbx("MAPS\\WOOD.PNG").binary());
    EXPECT_EQ(kiln({"build", "loud", "-o", "out"}).status, 0);
    EXPECT_THAT(names_in("out"), ElementsAre("Maps/wood.png.ktex", "quad.fbx.0.kmesh", "quad.fbx.kmodel"));
}

TEST_F(PortableNames, FoldersWhoseNamesOnlyLookAlikeStayApart) {
    write("alike/Masse/wood.png", plain_png(red));
    write("alike/Maße/quad.fbx", textured_fbx("../Masse/wood.png").binary());
    EXPECT_EQ(kiln({"build", "alike", "-o", "out"}).status, 0);
    EXPECT_EQ(model("Maße/quad.fbx").material(0).texture(TextureRole::BaseColor).value().path,
              "../Masse/wood.png.ktex");
}

TEST_F(PortableNames, OutputsFollowASourceThatIsRenamedInLetterCase) {
    rebuild();
    for (const auto& [old, now] : {std::pair("art/props", "art/Props"), {"art/cube.obj", "art/Cube.obj"}}) {
        std::filesystem::rename(path(old), path("art/between"));
        std::filesystem::rename(path("art/between"), path(now));
    }
    EXPECT_EQ(rebuild().outcome.err, "");
    EXPECT_THAT(names_in("out"), testing::IsSupersetOf({"Cube.obj.0.kmesh", "Cube.obj.kmodel", "Props/a.obj.kmodel"}));
    EXPECT_TRUE(files_in("out") == clean_build());
}

TEST_F(PortableNames, AWatchTellsItsErrorsAtOnce) {
    write("art/broken.obj", "f 1 2 3\n");
    const Background watcher(path(""), {KILN_PROGRAM, "build", "art", "-o", "out", "--watch"}, "said.txt",
                             "errors.txt");
    wait_until([this] { return read("said.txt").find("1 failed") != std::string::npos; });
    EXPECT_THAT(read("errors.txt"), HasSubstr("art/broken.obj:1: error"));
}

TEST_F(PortableNames, UnpackingLosesNoFileToLetterCase) {
    const Blob file = Blob::from_vector(pipeline::Bytes(3), "text");
    const std::vector<pipeline::PackItem> items = {{"A.txt", 3, hash_bytes(file.bytes())},
                                                   {"a.txt", 3, hash_bytes(file.bytes())}};
    pipeline::write_pack_file(path("two.kpack").string(), items, {},
                              [&file](const std::string&) { return Blob(file); });
    const Outcome outcome = kiln({"unpack", "two.kpack", "-o", "into"});
    EXPECT_EQ(outcome.status, pipeline::is_windows ? 1 : 0) << outcome.err;
    EXPECT_EQ(names_in("into").size(), pipeline::is_windows ? 0U : 2U);
}

TEST_F(PortableNames, PathsMayBeLongerThan260Characters) {
    std::string deep;
    while (deep.size() < 400) {
        deep += "a folder with a long name/";
    }
    const std::string text = obj(cube());
    pipeline::StagedFile(path("art/").string() + deep + "box.obj", pipeline::as_bytes(text)).commit();
    EXPECT_EQ(
        rebuild({"--cache", deep + "cache", "--pack", deep + "a.kpack", "--log", deep + "log"}).with("built").size(),
        5U);
    EXPECT_EQ(rebuild().with("fresh").size(), 5U);
    EXPECT_EQ(kiln({"verify", deep + "a.kpack", "--source", "art"}).status, 0);
    EXPECT_EQ(kiln({"export", "out/" + deep + "box.obj.kmodel", "-o", deep + "box.glb"}).status, 0);
    EXPECT_EQ(model(deep + "box.obj").lod(0).triangles, 12U);
}

TEST_F(PortableNames, APackIsReplacedWhileAGameHasItMapped) {
    write("art/ball.obj", obj(art::sphere(1, 60, 60)));
    build({"--pack", "packs/game.kpack"});
    {
        Mounts mounts;
        ASSERT_TRUE(mounts.add(path("packs/game.kpack").string()));
        const Blob before = mounts.open("ball.obj.0.kmesh").value().blob;
        const std::string expected = read("out/ball.obj.0.kmesh");
        write("art/ball.obj", obj(art::sphere(2, 50, 50)));
        build({"--pack", "packs/game.kpack"});
        EXPECT_TRUE(pipeline::as_text(before.bytes()) == expected);
        EXPECT_THAT(mounts.refresh(), IsEmpty());
        EXPECT_TRUE(pipeline::as_text(mounts.open("ball.obj.0.kmesh").value().blob.bytes()) ==
                    read("out/ball.obj.0.kmesh"));
    }
    // What had to stay while it was mapped goes with the next pack.
    write("art/ball.obj", obj(cube()));
    build({"--pack", "packs/game.kpack"});
    EXPECT_THAT(names_in("packs"), ElementsAre("game.kpack"));
}

TEST_F(PortableNames, WindowsTakesBackslashesAnyLetterCaseAndWildcards) {
    if (!pipeline::is_windows) {
        GTEST_SKIP() << "this is not Windows";
    }
    EXPECT_EQ(kiln({"build", ".\\ART\\", "-o", "art\\built", "--report", "NUL"}).status, 0);
    EXPECT_TRUE(files_in("art/built") == files_in("art/Built"));
    EXPECT_EQ(rebuild({}, "art/built").with("fresh").size(), 4U);
    EXPECT_EQ(kiln({"convert", "art\\props\\*.obj", "-o", "flat"}).status, 0);
    EXPECT_THAT(names_in("flat"), testing::IsSupersetOf({"a.obj.kmodel", "b.obj.kmodel"}));
    EXPECT_EQ(kiln({"convert", "ART\\PROPS\\A.OBJ", "-o", "loud"}).err, "");
    EXPECT_EQ(read("loud/a.obj.kmodel"), read("flat/a.obj.kmodel"));
    EXPECT_EQ(kiln({"build", "art", "-o", "art/built", "--report", "R.txt", "--junit", "r.TXT"}).status, 2);
    EXPECT_EQ(kiln({"pack", "art/built", "-o", "a.kpack"}).status, 0);
    EXPECT_EQ(kiln({"inspect", "a.kpack:props\\a.obj.kmodel"}).status, 0);
    EXPECT_THAT(kiln({"pack", "art/built", "-o", "game:1.kpack"}).err, HasSubstr("[name-windows]"));
}

} // namespace
} // namespace kiln::test
