// What is skipped, ignored or guessed is reported; and the log has the rest.

#include <sys/stat.h>

#include <fmt/core.h>

#include "support/old_fbx.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

using Silence = SmallProject;

TEST_F(Silence, EachPathPatternThatMatchesNothingIsTold) {
    write("art/wip/old/a.obj", "");
    write("art/kiln.toml",
          "exclude = ['wip/**', 'wip/old/*.obj', '.git/**', 'wpi/**']\n"
          "[[rule]]\nmatch = ['cube.obj', 'cub.obj']\nlods = 1\n");
    const Built built = rebuild();
    EXPECT_EQ(built.report.at("warnings"), 2);
    EXPECT_THAT(built.outcome.err,
                AllOf(HasSubstr("kiln.toml:1: warning: the pattern 'wpi/**'"), HasSubstr("'cub.obj'")));
}

TEST_F(Silence, ANamePatternIsToldOnlyIfItMatchesInNoFileOfItsRule) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/kiln.toml",
          "[[rule]]\nmatch = '**'\n"
          "materials = [{ match = ['paint', 'piant'], roughness = 0.5 }]\n"
          "drop_nodes = ['helpre_*']\n"
          "clips = [{ match = ['Bend', 'Bned'], loop = true }]\n"
          "[[rule]]\nmatch = 'cube.obj'\nmaterials = [{ match = 'paint', metallic = 1 }]\n");
    for (const char* status : {"built", "fresh"}) {
        const Built built = rebuild();
        EXPECT_EQ(built.with(status).size(), 5U);
        EXPECT_EQ(built.report.at("warnings"), 4);
        EXPECT_THAT(built.outcome.err, AllOf(HasSubstr(":3: warning: the pattern 'piant'"), HasSubstr(":4: warning"),
                                             HasSubstr(":5: warning: the pattern 'bned'"), HasSubstr(":8: warning")));
    }
    EXPECT_EQ(rebuild({"--shard", "1/2"}).outcome.err, "");
    EXPECT_EQ(rebuild({"--strict"}).outcome.status, 1);
}

#ifndef _WIN32
TEST_F(Silence, SkippedLinksAndPipesAreTold) {
    write("art/kiln.toml", "[[rule]]\nmatch = '*.txt'\ncopy = true\n");
    write("art/own.txt", "");
    write("story.txt", "");
    write("art/.store/a.obj", obj(cube()));
    std::filesystem::create_symlink("../story.txt", path("art/story.txt"));
    std::filesystem::create_symlink("../unmounted", path("art/share"));
    std::filesystem::create_symlink(".store", path("art/store"));
    std::filesystem::create_symlink("props", path("art/alias"));
    ASSERT_EQ(::mkfifo(path("art/pipe.obj").c_str(), 0600), 0);
    EXPECT_THAT(build(),
                AllOf(HasSubstr("'story.txt' is skipped"), HasSubstr("'share' is skipped"),
                      HasSubstr("'store' is skipped"), HasSubstr("'pipe.obj' is skipped"), Not(HasSubstr("alias"))));
}
#endif

TEST_F(Silence, SourcesInTheOutputFolderAreToldAndAnotherBuildsOutputsAreNoSources) {
    write("art/kiln.toml", "[[rule]]\nmatch = ['**/*.txt', '**/cube.obj']\ncopy = true\n");
    write("art/story.txt", "once\n");
    for (const char* output : {"art/debug", "art/release", "art/debug"}) {
        EXPECT_EQ(rebuild({}, output).outcome.err, "");
    }
    EXPECT_TRUE(files_in("art/debug") == files_in("art/release"));
    EXPECT_THAT(rebuild({}, "art/props").outcome.err,
                AllOf(HasSubstr("'a.obj' is not built"), HasSubstr("[source-skipped]")));
    EXPECT_THAT(rebuild().with("built"), testing::Contains("props/a.obj"));
}

TEST_F(Silence, AFileFromAnotherModelsFolderIsTold) {
    for (const char* name : {"chair", "zombie"}) {
        write(fmt::format("art/{}/source/model.obj", name), painted_quad("model.mtl"));
        write(fmt::format("art/{}/source/model.mtl", name), "newmtl paint\nmap_Kd ../textures/skin.png\n");
    }
    write("art/zombie/textures/skin.png", plain_png(green));
    EXPECT_THAT(build(), AllOf(HasSubstr("zombie/textures/skin.png is used"), HasSubstr("[other-models-file]")));
    std::filesystem::remove(path("art/chair/source/model.mtl"));
    EXPECT_THAT(build(), HasSubstr("zombie/source/model.mtl is used"));

    // It is meant where the reference names the folder, or that holds the same model in another format.
    write("art/chair/source/model.mtl", "newmtl paint\nmap_Kd C:/art/zombie/textures/skin.png\n");
    write("art/kit/fbx/tower.fbx", textured_fbx("stone.png").binary());
    write("art/kit/obj/tower.obj", obj(cube()));
    write("art/kit/obj/stone.png", plain_png(blue));
    EXPECT_EQ(build(), "");
}

TEST_F(Silence, FlagsWithNoEffectAreTold) {
    build();
    for (const auto& [call, flag] : std::vector<std::pair<Words, std::string>>{
             {{"verify", "out", "--scale", "7"}, "--scale"},
             {{"convert", "art/maps/wood.png", "-o", "flat", "--lods", "2"}, "--lods"},
             {{"convert", "art/cube.obj", "-o", "flat", "--use", "normal"}, "--use"},
             {{"export", "out/cube.obj.kmodel", "-o", "a.obj", "--retarget"}, "--retarget"},
             {{"build", "art", "-o", "out", "--cache", "cache", "--cache-retries", "3"}, "--cache-retries"}}) {
        const Outcome outcome = kiln(call);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.err, HasSubstr(flag + " has no effect"));
    }
}

TEST_F(Silence, VerifyFailsWhereItHasNothingToCompareWith) {
    build();
    std::filesystem::remove(path("art/cube.obj"));
    EXPECT_THAT(kiln({"verify", "out", "--source", "art"}).err, HasSubstr("no source for cube.obj.kmodel"));
    std::filesystem::create_directory(path("empty"));
    EXPECT_EQ(kiln({"verify", "out", "--source", "empty"}).status, 1);
}

TEST_F(Silence, AnFbxThatLacksItsTakesOrAConnectedObjectIsTold) {
    const std::string triangle = "Vertices: 0,0,0,1,0,0,0,1,0\n PolygonVertexIndex: 0,1,-3\n";
    const std::string old =
        "; FBX 6.1.0\nFBXHeaderExtension: {\n FBXVersion: 6100\n}\nObjects: {\n"
        " Model: \"Model::a\", \"Mesh\" {\n" +
        triangle + "}\n}\nConnections: {\n}\n";
    EXPECT_THAT(convert("old.fbx", old), HasSubstr("ends before its takes"));
    EXPECT_EQ(convert("old.fbx", old + "Takes: {\n}\n"), "");

    const std::string text = Arm().file.ascii();
    EXPECT_EQ(convert("arm.fbx", text), "");
    const std::size_t start = text.find('\n', text.find("Connections:"));
    EXPECT_THAT(
        convert("arm.fbx", std::string(text).insert(start, fmt::format("\nC: \"OO\",987654321,{}", Arm().mesh))),
        HasSubstr("[file-incomplete]"));
}

TEST_F(Silence, AGltfNumberThatIsNoNumberIsRefused) {
    for (const char* node : {R"({"translation": [null, 5, 5]})", R"({"scale": ["NaN", 1, 1]})"}) {
        EXPECT_THAT(refusal("a.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{}]}})", node)),
                    HasSubstr("[not-a-number]"));
    }
}

TEST_F(Silence, AKeyOfEndlessPartsIsAnErrorAndDotsElsewhereAreNot) {
    std::string key = "a";
    for (int part = 0; part < 100'000; ++part) {
        key += part % 2 == 0 ? ".a" : ".'='";
    }
    for (const std::string& line : {key + " = 1", "[" + key + "]", "x = { " + key + " = 1 }"}) {
        write("art/kiln.toml", "# one\n" + line);
        EXPECT_THAT(rebuild().outcome.err, HasSubstr("kiln.toml:2: error"));
    }
    const std::string dots(40, '.');
    write("art/kiln.toml", fmt::format("# {0}\nexclude = ['.{0}', \"\"\".\\\"{0}\"\"\"]\n", dots));
    EXPECT_EQ(rebuild().outcome.err, "");
}

TEST_F(Silence, TheLogHasEachActionStepWorkerAndCacheRequest) {
    EXPECT_EQ(build({"--log", "log.txt", "--cache", "cache"}), "");
    EXPECT_THAT(
        read("log.txt"),
        AllOf(has_pattern(R"(^\[[-0-9]+ [:.0-9]+\] kiln [.0-9]+: build art)"),
              HasSubstr("model cube.obj: it was not built before"), HasSubstr("cube.obj: cooking meshes"),
              HasSubstr("maps/wood.png: encoding the texture"), has_pattern("worker [0-9]+: started"),
              has_pattern("memory [0-9]+ MiB"), HasSubstr("cache: write"), testing::EndsWith("ended with status 0\n")));
    EXPECT_THAT(build({"-v"}), HasSubstr("model cube.obj: fresh"));
}

} // namespace
} // namespace kiln::test
