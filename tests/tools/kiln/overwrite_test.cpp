// No command replaces a file that a person has made, or a build that is not its own, unless it is forced to.

#include <sys/stat.h>

#include <fmt/core.h>

#include "support/small_project.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Overwriting : public SmallProject {
protected:
    /// The call must be refused with that code, and leave the sources and outputs as they are.
    void expect_refused(const Words& call, const std::string& code = "[overwrite]") const {
        const auto sources = files_in("art");
        const auto outputs = files_in("out");
        const Outcome outcome = kiln(call);
        EXPECT_EQ(outcome.status, 1) << testing::PrintToString(call);
        EXPECT_THAT(outcome.err, HasSubstr(code)) << testing::PrintToString(call);
        EXPECT_TRUE(files_in("art") == sources && files_in("out") == outputs) << testing::PrintToString(call);
    }

    void add_text_to_copy() const {
        write("art/kiln.toml", "[[rule]]\nmatch = '**/*.txt'\ncopy = true\n");
        write("art/story.txt", "once\n");
    }

    void add_painted_model(const std::string& name, const Texel& color) const {
        write(fmt::format("art/{0}/{0}.obj", name), painted_quad("paint.mtl"));
        write(fmt::format("art/{}/paint.mtl", name), "newmtl paint\nmap_Kd diffuse.png\n");
        write(fmt::format("art/{}/diffuse.png", name), plain_png(color));
    }

    void convert_model(const std::string& name) const {
        const Outcome outcome = kiln({"convert", fmt::format("art/{0}/{0}.obj", name), "-o", "out"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    [[nodiscard]] Texel color_of(const std::string& source, std::size_t material = 0) const {
        const Model cooked = model(source);
        return decoded(open<Texture>(std::string(cooked.material(material).texture(TextureRole::BaseColor)->path)))
            .texels[0];
    }
};

TEST_F(Overwriting, SideFilesReplaceNoSourceAndNoOtherKindOfOutput) {
    write("art/kiln.toml", "lods = 2\n");
    write("art/notes.txt", "mine\n");
    write("sound.wav", std::string("RIFF\0\0", 6));
    pipeline::is_windows ? fs::create_hard_link(path("sound.wav"), path("link.json"))
                         : fs::create_symlink("art/cube.obj", path("link.json"));
    build();
    for (const std::string flag : {"--report", "--junit", "--log", "--pack"}) {
        for (const char* file : {"art/cube.obj", "art/kiln.toml", "art/notes.txt", "art/maps", "link.json", "sound.wav",
                                 "out/cube.obj.kmodel"}) {
            expect_refused({"build", "art", "-o", "out", "--lods", "1", flag, file});
        }
    }
    expect_refused({"convert", "-o", "out", "--depfile", "art/props/a.obj", "art/props/b.obj"});
    EXPECT_EQ(kiln({"build", "art", "-o", "out", "--report", "same", "--junit", "./same"}).status, 2);
}

TEST_F(Overwriting, EarlierOutputsAndNamedTextAreReplacedAndForceReplacesAnything) {
    write("old.json", "an older report\n");
    for (int round = 0; round < 2; ++round) {
        build({"--report", "art/report.json", "--junit", "art/tests.xml", "--log", "art/log.txt", "--pack",
               "art/a.kpack"});
    }
    build({"--report", "old.json"});
    EXPECT_THAT(read("old.json"), HasSubstr("\"fresh\": 4"));
    write("spare.obj", "v 0 0 0\n");
    build({"--report", "spare.obj", "--force"});
    EXPECT_THAT(read("spare.obj"), HasSubstr("\"fresh\": 4"));
}

TEST_F(Overwriting, AReportToStdoutIsAddedToALog) {
    KILN_NEEDS_POSIX("a shell")
    write("log.txt", "earlier\n");
    run({"sh", "-c",
         "'" KILN_PROGRAM "' build art -o out --report /dev/stdout --junit /dev/fd/3 >>log.txt 3>>log.txt"});
    EXPECT_THAT(read("log.txt"),
                AllOf(testing::StartsWith("earlier\n"), HasSubstr("\"built\": 4"), HasSubstr("<testsuites")));
}

TEST_F(Overwriting, ExportReplacesOnlyItsOwnUnchangedFiles) {
    build();
    const auto export_to = [](const std::string& file) {
        return Words{"export", "out/props/a.obj.kmodel", "-o", file};
    };
    expect_refused(export_to("art/cube.obj"));
    expect_refused(export_to("art/props/paints.obj"));
    write("art/pose.0.png", plain_png(blue));
    expect_refused(export_to("art/pose.obj"));
    fs::remove(path("art/pose.0.png"));
    EXPECT_EQ(kiln(export_to("art/pose.obj")).status, 0);
    EXPECT_EQ(kiln(export_to("art/pose.obj")).status, 0);
    const std::string png = read("art/pose.0.png");
    EXPECT_EQ(pipeline::read_image(pipeline::as_bytes(png), {}).texels[0], red);
    write("art/pose.mtl", replaced(read("art/pose.mtl"), "Kd 1 1 1", "Kd 1 0 1"));
    expect_refused(export_to("art/pose.obj"));
}

TEST_F(Overwriting, ACopyReplacesNoFileThatKilnDidNotWrite) {
    add_text_to_copy();
    write("out/story.txt", "mine\n");
    expect_refused({"build", "art", "-o", "out"});
    build({"--force"});
    write("art/story.txt", "twice\n");
    build();
    EXPECT_EQ(read("out/story.txt"), "twice\n");

    write("out/story.txt", "edited\n");
    EXPECT_THAT(build(), HasSubstr(".kiln/replaced/story.txt"));
    EXPECT_EQ(read("out/story.txt") + read("out/.kiln/replaced/story.txt"), "twice\nedited\n");
}

TEST_F(Overwriting, UnpackReplacesWhatItUnpackedAndNothingNewer) {
    add_text_to_copy();
    build({"--pack", "old.kpack"});
    write("art/story.txt", "twice\n");
    build({"--pack", "new.kpack"});
    expect_refused({"unpack", "old.kpack", "-o", "art"});
    for (const char* pack : {"old.kpack", "new.kpack"}) {
        EXPECT_EQ(kiln({"unpack", pack, "-o", "loose"}).status, 0);
    }
    EXPECT_EQ(read("loose/story.txt"), "twice\n");
}

TEST_F(Overwriting, AnotherOrAnEmptiedSourceTreeIsRefused) {
    build({"--pack", "game.kpack"});
    const std::string pack = read("game.kpack");
    write("more/cube.obj", obj(art::quad()));
    expect_refused({"build", "more", "-o", "out"}, "[wrong-source]");
    expect_refused({"build", "art/props", "-o", "out"}, "[wrong-source]");
    expect_refused({"build", ".", "-o", "out"}, "[wrong-source]");
    fs::remove_all(path("art"));
    write("art/kiln.toml", "");
    expect_refused({"build", "art", "-o", "out", "--pack", "game.kpack"}, "[wrong-source]");
    EXPECT_EQ(kiln({"build", "art", "-o", "new", "--pack", "game.kpack"}).status, 1);
    EXPECT_EQ(read("game.kpack"), pack);
    EXPECT_EQ(kiln({"build", "more", "-o", "out", "--force"}).status, 0);
    EXPECT_THAT(names_in("out"), ElementsAre("cube.obj.0.kmesh", "cube.obj.kmodel"));
}

TEST_F(Overwriting, AMovedOrCopiedCheckoutStillBuilds) {
    build();
    fs::copy(path("art"), path("second"), fs::copy_options::recursive);
    write("second/cube.obj", obj(art::quad()));
    EXPECT_THAT(kiln({"build", "second", "-o", "out"}).out, HasSubstr("1 built, 0 cached, 3 fresh"));
    fs::create_directory(path("far"));
    fs::rename(path("second"), path("far/art"));
    EXPECT_THAT(kiln({"build", "far/art", "-o", "out"}).out, HasSubstr("0 built, 0 cached, 4 fresh"));
}

TEST_F(Overwriting, AnEmptiedSubmoduleIsRefusedAndAnyOtherEmptiedFolderIsTold) {
    write("art/maps/.git", "gitdir: elsewhere\n");
    build();
    for (const char* folder : {"art/props", "art/maps"}) {
        fs::remove_all(path(folder));
        fs::create_directory(path(folder));
    }
    expect_refused({"build", "art", "-o", "out"}, "art/maps/: error");
    fs::remove(path("art/maps"));
    EXPECT_THAT(build(), HasSubstr("'props/' held 2 sources"));
}

TEST_F(Overwriting, PackQuestionsAFolderThatIsNoFinishedBuild) {
    fs::create_directory(path("empty"));
    expect_refused({"pack", "empty", "-o", "a.kpack"}, "[pack-source]");
    expect_refused({"pack", "art", "-o", "a.kpack"}, "[pack-source]");
    for (const auto& [file, content] :
         {std::pair("art/bad.obj", "v 0 0 0\nf 1 2 3\n"), {"art/kiln.toml", "lods = ["}}) {
        build();
        write(file, content);
        EXPECT_EQ(rebuild().outcome.status, 1);
        expect_refused({"pack", "out", "-o", "a.kpack"}, "last build failed");
        EXPECT_EQ(kiln({"pack", "out", "-o", "forced.kpack", "--force"}).status, 0);
        fs::remove(path(file));
    }
    EXPECT_FALSE(fs::exists(path("a.kpack")));
    build();
    EXPECT_EQ(kiln({"pack", "out", "-o", "a.kpack"}).status, 0);
}

TEST_F(Overwriting, ATextureOverItsModelsBudgetLeavesTheOldOneInPlace) {
    write("art/kiln.toml", "[[rule]]\nmatch = 'props/*.obj'\nbudget = { texture_size = 8 }\n");
    build();
    write("art/maps/wood.png", png(four_colors(16)));
    expect_refused({"build", "art", "-o", "out"}, "[budget]");
}

TEST_F(Overwriting, SeparateConvertsKeepEachOthersTextures) {
    add_painted_model("chair", red);
    add_painted_model("stool", red);
    add_painted_model("table", green);
    for (const char* name : {"chair", "stool", "table", "chair"}) {
        convert_model(name);
    }
    EXPECT_EQ(model("stool.obj").material(0).texture(TextureRole::BaseColor)->path, "diffuse.png.ktex");
    // Equal copies shared a file, and now part.
    write("art/chair/diffuse.png", plain_png(blue));
    convert_model("chair");
    EXPECT_EQ(color_of("chair.obj"), blue);
    EXPECT_EQ(color_of("stool.obj"), red);
    EXPECT_EQ(color_of("table.obj"), green);
    expect_refused({"convert", "art/table/diffuse.png", "-o", "out"});

    // A script may unpack each asset into one temporary folder.
    fs::remove_all(path("art/stool"));
    add_painted_model("bench", white);
    convert_model("bench");
    EXPECT_EQ(color_of("stool.obj"), red);
}

#ifndef _WIN32
TEST_F(Overwriting, APipeIsNeverReplacedByAFile) {
    rebuild();
    for (const char* name : {"pipe.kpack", "pipe.obj", "beside.mtl"}) {
        ASSERT_EQ(::mkfifo(path(name).c_str(), 0600), 0);
    }
    expect_refused({"pack", "out", "-o", "pipe.kpack", "--force"});
    expect_refused({"export", "out/cube.obj.kmodel", "-o", "pipe.obj"});
    expect_refused({"export", "out/cube.obj.kmodel", "-o", "beside.obj"}, "[write-failed]");
    EXPECT_TRUE(fs::is_fifo(path("pipe.kpack")) && fs::is_fifo(path("pipe.obj")) && fs::is_fifo(path("beside.mtl")));
}
#endif

TEST_F(Overwriting, AReportTakesThePlaceOfNoLibraryCopyOrCookedFile) {
    add_text_to_copy();
    write("art/paints.mat", "# Of any name\nnewmtl paint\n");
    rebuild();
    expect_refused({"convert", "art/cube.obj", "-o", "out", "--report", "art/paints.mat"});
    expect_refused({"build", "art", "-o", "out", "--report", "out/story.txt"});
    expect_refused({"build", "art", "-o", "new", "--report", "new/cube.obj.kmodel"});
    expect_refused({"pack", "out", "-o", "game.kpack", "--log", "out/story.txt"});
}

TEST_F(Overwriting, EachEditOfACopyIsKept) {
    add_text_to_copy();
    rebuild();
    for (const char* edit : {"first", "second"}) {
        write("out/story.txt", edit);
        rebuild();
    }
    EXPECT_EQ(read("out/.kiln/replaced/story.txt") + read("out/.kiln/replaced/story.txt.2"), "firstsecond");
}

TEST_F(Overwriting, ATreeThatHasLostAllItsModelsIsRefusedButARenamedOneBuilds) {
    add_text_to_copy();
    write("art/props/b.obj", read("art/props/b.obj") + "# Unlike a.obj\n");
    rebuild();
    fs::rename(path("art/props"), path("art/things"));
    fs::rename(path("art/cube.obj"), path("art/box.obj"));
    EXPECT_EQ(rebuild().outcome.status, 0);
    fs::remove_all(path("art/things"));
    fs::remove(path("art/box.obj"));
    expect_refused({"build", "art", "-o", "out"}, "[wrong-source]");
    write("art/other.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\n");
    expect_refused({"build", "art", "-o", "out"}, "[wrong-source]");
    EXPECT_EQ(rebuild({"--force"}).outcome.status, 0);
}

TEST_F(Overwriting, AFolderWithOnlyAPlaceholderCountsAsEmptied) {
    rebuild();
    fs::remove_all(path("art/props"));
    write("art/props/.gitkeep", "");
    EXPECT_THAT(rebuild().outcome.err, HasSubstr("[source-skipped]"));
}

TEST_F(Overwriting, SourcesBesideABuildAreNotPacked) {
    ASSERT_EQ(kiln({"build", "art", "-o", "."}).status, 0);
    expect_refused({"pack", "art", "-o", "game.kpack"}, "[pack-source]");
}

TEST_F(Overwriting, AConvertWithOtherSettingsOrNoRecordKeepsAnEarlierTexture) {
    ASSERT_EQ(kiln({"convert", "art/props/a.obj", "-o", "out"}).status, 0);
    const std::string first = read("out/wood.png.ktex");
    ASSERT_EQ(kiln({"convert", "art/props/b.obj", "-o", "out", "--format", "bc1"}).status, 0);
    EXPECT_TRUE(read("out/wood.png.ktex") == first);
    EXPECT_THAT(names_in("out"), testing::Contains("b.obj.wood.png.ktex"));

    fs::remove_all(path("out/.kiln"));
    ASSERT_EQ(kiln({"convert", "art/props/b.obj", "-o", "out", "--format", "rgba8"}).status, 0);
    EXPECT_TRUE(read("out/wood.png.ktex") == first);

    ASSERT_EQ(kiln({"convert", "art/props/a.obj", "art/props/b.obj", "-o", "out", "--format", "rgba8"}).status, 0);
    EXPECT_FALSE(read("out/wood.png.ktex") == first);
}

TEST_F(Overwriting, TheLogHasNoSecretOfARefusedUrl) {
    EXPECT_EQ(kiln({"build", "art", "-o", "out", "--cache", "ftp://me:se cret@cache.invalid/a?token=secret", "--log",
                    "log.txt"})
                  .status,
              2);
    EXPECT_THAT(read("log.txt"), AllOf(HasSubstr("ftp://cache.invalid/a --log"), Not(HasSubstr("cret"))));
}

TEST_F(Overwriting, TwoImagesOfOneNameBothConvert) {
    add_painted_model("chair", red);
    add_painted_model("table", green);
    write("art/both/both.mtl", "newmtl a\nmap_Kd ../chair/diffuse.png\nnewmtl b\nmap_Kd ../table/diffuse.png\n");
    write("art/both/both.obj",
          "mtllib both.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n");
    EXPECT_EQ(kiln({"convert", "art/both/both.obj", "art/table/table.obj", "-o", "out"}).err, "");
    EXPECT_EQ(color_of("both.obj", 0), red);
    EXPECT_EQ(color_of("both.obj", 1), green);
    EXPECT_EQ(color_of("table.obj"), green);
}

} // namespace
} // namespace kiln::test
