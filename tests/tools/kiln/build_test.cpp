#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include <cstdlib>

#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class Build : public Workspace {
protected:
    /// The colour that the exported OBJ's own texture has just inside the quad's corner at `position`.
    [[nodiscard]] Texel color_at(const Exported& quad, const glm::dvec3& position) const {
        const Image image = pipeline::read_image(pipeline::as_bytes(read("export/model.0.png")), {});
        const glm::dvec2 uv = glm::mix(quad.nearest(position).uv, glm::dvec2(0.5), 0.2);
        return image.texels.at(static_cast<std::size_t>((1 - uv.y) * image.height) * image.width +
                               static_cast<std::size_t>(uv.x * image.width));
    }

    /// Art that goes through every step that computes anything.
    void write_varied_art() const {
        std::filesystem::copy(KILN_SOURCE_DIR "/samples/art", path("art"), std::filesystem::copy_options::recursive);
        write("art/kiln.toml", "exclude = ['barrow/**']");
        Dice dice;
        write("art/noise.png", png(paint(70, 50, [&](int, int) {
                  return texel(dice.below(256), dice.below(64), 200, dice.below(2) * 255);
              })));
        write("art/paints.mtl", "newmtl paint\nmap_Kd noise.png\nnorm noise.png\nmap_Pr noise.png\nNs 33\n");
        Shape rock = art::sphere(1, 60, 60);
        for (glm::dvec3& position : rock.positions) {
            position *= dice.between(0.98, 1.02);
            rock.uvs.emplace_back(position);
        }
        write("art/rock.obj", art::obj_text({{"Rock", rock, "paint"}}, "paints.mtl"));
    }
};

TEST_F(Build, EachCornerOfAQuadShowsItsColourFromEachFormat) {
    write("art/four.png", png(four_colors(16)));
    write("art/paints.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd four.png\n");
    write("art/quad.obj", painted_quad("paints.mtl"));
    write("art/quad.fbx", textured_fbx("four.png").binary());
    write("art/quad.3ds", File3ds{.materials = {{"paint", {1, 1, 1}, "FOUR.PNG"}},
                                  .objects = {{"Quad", art::quad().transformed(turned(0, 90)), "paint"}}}
                              .bytes());
    EXPECT_EQ(build(), "");
    for (const char* name : {"quad.obj", "quad.fbx", "quad.3ds"}) {
        const Exported quad = exported(name);
        EXPECT_TRUE(has_bounds(quad, {0, 0, 0}, {1, 1, 0})) << name;
        EXPECT_THAT(quad.library, HasSubstr("Kd 1 1 1\nd 1\nmap_Kd model.0.png")) << name;
        EXPECT_THAT((std::array{color_at(quad, {0, 1, 0}), color_at(quad, {1, 1, 0}), color_at(quad, {0, 0, 0}),
                                color_at(quad, {1, 0, 0})}),
                    ElementsAre(red, green, blue, white))
            << name;

        // And as a game reads it, with UVs and rows that both start at the top.
        const Mesh stored = mesh(name);
        const Image texture = decoded(open<Texture>("four.png.ktex"));
        for (std::size_t vertex = 0; vertex < stored.vertex_count(); ++vertex) {
            const glm::ivec2 place = glm::round((*stored.find_stream(Attribute::Position))[vertex]);
            const glm::ivec2 read_at = (*stored.find_stream(Attribute::Uv0))[vertex] * 15.0F;
            EXPECT_EQ(texture.texels.at(read_at.y * 16 + read_at.x),
                      (std::array{blue, white, red, green}.at(place.y * 2 + place.x)))
                << name;
        }
    }
}

TEST_F(Build, ModelsShareOneTextureAtItsOwnPlaceAndTheTreeCanBeMoved) {
    write("art/texture/atlas.png", png(four_colors(16)));
    for (int index = 0; index < 20; ++index) {
        write(fmt::format("art/fbx/{}.fbx", index), textured_fbx(R"(C:\Users\An Artist\atlas.png)").binary());
    }
    const Outcome outcome = kiln({"build", "art", "-o", "first"});
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("20 models"), HasSubstr("1 texture "), HasSubstr("0 failed")));
    std::filesystem::rename(path("first"), path("out"));
    EXPECT_EQ(names_in("out").size(), 41U);
    EXPECT_THAT(names_in("out/texture"), ElementsAre("atlas.png.ktex"));
    EXPECT_THAT(exported("fbx/7.fbx").library, HasSubstr("map_Kd"));
}

TEST_F(Build, AnEmbeddedImageSitsBesideItsModel) {
    write("art/props/quad.fbx", textured_fbx("C:\\gone\\planks.png", plain_png(green)).binary());
    EXPECT_EQ(build(), "");
    EXPECT_EQ(decoded(open<Texture>("props/quad.fbx.planks.png.ktex")).texels[0], green);
    EXPECT_EQ(kiln({"verify", "out"}).status, 0);
}

TEST_F(Build, TheBytesDependOnNeitherFolderNorThreadsNorCpu) {
    write_varied_art();
    build();
    std::filesystem::rename(path("art"), path("elsewhere"));
    const Outcome masked = run({"env", "KILN_CPU=portable", "JSIMD_FORCENONE=1", "MALLOC_PERTURB_=90",
                                "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-FMA,-FMA4", KILN_PROGRAM, "build",
                                path("elsewhere").string(), "-o", "again", "-j", "1"});
    ASSERT_EQ(masked.status, 0) << masked.err;
    EXPECT_GT(names_in("out").size(), 15U);
    EXPECT_TRUE(files_in("out") == files_in("again"));
}

TEST_F(Build, TheSampleArtIsCookedWholeAndAsItsSourcesHaveIt) {
    const Outcome outcome = kiln({"verify", std::filesystem::absolute(KILN_COOKED_SAMPLE_ART).string(), "--source",
                                  std::filesystem::absolute(KILN_SOURCE_DIR "/samples/art").string()});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("creatures/sprout.fbx"), HasSubstr("barrow/actors/hero.fbx")));
}

TEST_F(Build, ABadFileLeavesNothingAndTheOthersAreBuilt) {
    const std::string arm = Arm().file.binary();
    write("art/a.fbx", arm.substr(0, arm.size() / 2));
    write("art/b.obj", obj(cube()));
    const Outcome outcome = kiln({"build", "art", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("art/a.fbx: error: "));
    EXPECT_THAT(outcome.out, HasSubstr("1 failed"));
    EXPECT_THAT(names_in("out"), ElementsAre("b.obj.0.kmesh", "b.obj.kmodel"));
}

TEST_F(Build, ADamagedImageFailsByItsOwnNameAndItsModelIsBuiltWithoutIt) {
    write("art/wood.png", png(four_colors(64)).substr(0, 60));
    write("art/quad.fbx", textured_fbx("wood.png").binary());
    const Outcome outcome = kiln({"build", "art", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("art/wood.png: error: the file is cut short"));
    EXPECT_THAT(names_in("out"), ElementsAre("quad.fbx.0.kmesh", "quad.fbx.kmodel"));
    EXPECT_EQ(kiln({"verify", "out"}).status, 0);
}

TEST_F(Build, AnOutputThatCannotBeWrittenTakesTheAssetsOtherFilesBack) {
    write("art/cube.obj", obj(cube()));
    std::filesystem::create_directories(path("out/cube.obj.kmodel"));
    EXPECT_THAT(kiln({"build", "art", "-o", "out"}).err, HasSubstr("[write-failed]"));
    EXPECT_THAT(names_in("out"), IsEmpty());
}

TEST_F(Build, ALinkThatLoopsIsNotFollowed) {
    KILN_NEEDS_POSIX("symbolic links")
    write("art/props/cube.obj", obj(cube()));
    std::filesystem::create_directory_symlink("..", path("art/props/again"));
    build();
    EXPECT_EQ(names_in("out").size(), 2U);
}

TEST_F(Build, ConvertRefusesModelsOfOneNameAndKeepsImagesOfOneNameApart) {
    write("a/models/quad.fbx", textured_fbx("wood.png").binary());
    write("b/models/QUAD.fbx", textured_fbx("wood.png").binary());
    EXPECT_EQ(kiln({"convert", "a/models/quad.fbx", "b/models/QUAD.fbx", "-o", "out"}).status, 2);
    EXPECT_THAT(names_in("out"), IsEmpty());

    const Words both = {"convert", "a/models/quad.fbx", "b/models/other.fbx", "-o", "out"};
    write("b/models/other.fbx", textured_fbx("wood.png").binary());
    write("a/models/wood.png", plain_png(red));
    write("b/models/wood.png", plain_png(blue));
    EXPECT_EQ(kiln(both).err, "");
    EXPECT_THAT(names_in("out"), ElementsAre("other.fbx.0.kmesh", "other.fbx.kmodel", "other.fbx.wood.png.ktex",
                                             "quad.fbx.0.kmesh", "quad.fbx.kmodel", "wood.png.ktex"));
    EXPECT_NE(read("out/other.fbx.wood.png.ktex"), read("out/wood.png.ktex"));
}

TEST_F(Build, ATerminalGetsAProgressBarAndColourAndAPipeNeither) {
    write("art/quad.fbx", textured_fbx("lost.png").binary());
    EXPECT_THAT(build(), AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\r"))));

#ifndef _WIN32
    const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(terminal >= 0 && ::grantpt(terminal) == 0 && ::unlockpt(terminal) == 0);
    run({"env", "-u", "NO_COLOR", "TERM=xterm", KILN_PROGRAM, "build", "art", "-o", "out"}, ::ptsname(terminal));
    std::string shown;
    for (char letter = 0; ::read(terminal, &letter, 1) == 1;) {
        shown += letter;
    }
    ::close(terminal);
    EXPECT_THAT(shown, AllOf(HasSubstr("###] 1/1 art/quad.fbx"), HasSubstr("\x1b[1;33mwarning")));
#endif
}

} // namespace
} // namespace kiln::test
