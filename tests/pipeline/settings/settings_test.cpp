#include "settings/config.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Settings = Workspace;

std::string errors_in(const std::string& text) {
    pipeline::Diagnostics diagnostics("kiln.toml");
    (void)pipeline::parse_config(text, diagnostics);
    std::string said;
    for (const pipeline::Diagnostic& diagnostic : diagnostics.all()) {
        said += to_string(diagnostic) + "\n";
    }
    return said;
}

TEST(Config, AnUnknownKeyIsAnErrorWithItsLineAndTheNearestKey) {
    EXPECT_EQ(errors_in("[[rule]]\nmatch = '*'\n\nscael = 2\n"),
              "kiln.toml:4: error: 'scael' is an unknown key here; did you mean 'scale'? [config]\n");
    EXPECT_THAT(errors_in("exlude = []\n"), AllOf(HasSubstr(":1:"), HasSubstr("'exclude'")));
    EXPECT_THAT(errors_in("[[rule]]\nmatch = '*'\nLODS = 2\n"), HasSubstr("'lods'"));
    EXPECT_THAT(errors_in("[[rule]]\nmatch = '*'\nclips = [\n{ name = 'a', frist = 1 }]\n"),
                AllOf(HasSubstr(":4:"), HasSubstr("'first'")));
    EXPECT_THAT(errors_in("[[rule]]\nmatch = '*'\nmaterials = [{ match = '*', twosided = true }]\n"),
                HasSubstr("'two_sided'"));
    EXPECT_THAT(errors_in("diagnostics = { texture-mising = 'off' }\n"), HasSubstr("'texture-missing'"));
    EXPECT_THAT(errors_in("[limits]\ntriangle = 5\n"), HasSubstr("'triangles'"));
}

TEST(Config, EveryBadValueIsReportedWithWhatItMustBe) {
    EXPECT_THAT(
        errors_in("[[rule]]\nlods = 0\nup = 'north'\nmerge = 'yes'\nscale = nan\n"),
        AllOf(HasSubstr(":2: error: 'lods' must be a whole number from 1 to 64"),
              HasSubstr(":3: error: 'up' must be one of x, y"), HasSubstr(":4: error: 'merge' must be true or false"),
              HasSubstr(":5: error: 'scale' must be a number"), HasSubstr(":1: error: this entry needs a 'match'")));
    EXPECT_THAT(errors_in("[rule]\nmatch = '*'\n"), HasSubstr("[[name]]"));
    EXPECT_THAT(errors_in("\nlods = \n"), AllOf(HasSubstr(":2:"), HasSubstr("not valid TOML")));
    EXPECT_THAT(errors_in("lods = [}\n"), HasSubstr("not valid TOML"));
    EXPECT_THAT(errors_in("diagnostics = { obj-index = 'off' }\n"), HasSubstr("always an error"));
    EXPECT_THAT(errors_in("[[rule]]\nmatch = '*'\nclips = [{ name = 'a', first = 3, last = 2 }]\n"),
                HasSubstr("after its last"));
}

TEST_F(Settings, LaterRulesWinAndFlagsWinOverRules) {
    for (const char* name : {"art/a.obj", "art/props/b.obj", "art/props/c.obj"}) {
        write(name, obj(cube()));
    }
    write("art/kiln.toml",
          "scale = 2\n[[rule]]\nmatch = 'props/**'\nscale = 3\n[[rule]]\nmatch = ['none', '**/c.obj']\nscale = 4\n");
    build();
    EXPECT_EQ(model("a.obj").bounds().max.x, 2.0F);
    EXPECT_EQ(model("props/b.obj").bounds().max.x, 3.0F);
    EXPECT_EQ(model("props/c.obj").bounds().max.x, 4.0F);
    build({"--scale", "0.5"});
    EXPECT_EQ(model("props/c.obj").bounds().max.x, 0.5F);
}

TEST_F(Settings, AMistakeInTheFileBuildsNothing) {
    write("art/a.obj", obj(cube()));
    write("art/kiln.toml", "lod = 2\n");
    const Outcome outcome = kiln({"build", "art", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("art/kiln.toml:1: error"));
    EXPECT_THAT(names_in("out"), IsEmpty());
}

TEST_F(Settings, ALetterOutsideAStringIsAnErrorOnItsLine) {
    for (const std::string text : {"\nclé = 1\n", "\nscale = é\n", "\n、= 1\n"}) {
        write("art/kiln.toml", text);
        EXPECT_THAT(kiln({"build", "art", "-o", "out"}).err, HasSubstr("kiln.toml:2: error"));
    }
}

TEST_F(Settings, VertexColoursThatAreDataAreKeptAsTheyAre) {
    const std::string text = "v 0 0 0 .5 .5 .5\nv 1 0 0 .5 .5 .5\nv 0 1 0 .5 .5 .5\nf 1 2 3\n";
    convert("a.obj", text);
    EXPECT_NEAR(mesh("a.obj").find_stream(Attribute::Color).value()[0].r, 0.214, 1e-3);
    convert("a.obj", text, {"--vertex-colors", "linear"});
    EXPECT_NEAR(mesh("a.obj").find_stream(Attribute::Color).value()[0].r, 0.5, 1e-3);
}

TEST_F(Settings, ARuleThatMatchesNothingIsAWarning) {
    write("art/props/a.obj", obj(cube()));
    write("art/kiln.toml", "\n[[rule]]\nmatch = '*.obj'\nlods = 1\n");
    EXPECT_THAT(build(), AllOf(HasSubstr("art/kiln.toml:2: warning"), HasSubstr("[rule-unused]")));
}

TEST_F(Settings, ImageSettingsOnAModelAndASecondKilnTomlAreWarnings) {
    write("art/a.obj", obj(cube()));
    write("art/props/wood.png", plain_png(red));
    write("art/props/kiln.toml", "");
    write("art/kiln.toml", "[[rule]]\nmatch = '*.obj'\nflip_green = true\n");
    EXPECT_THAT(build(), AllOf(HasSubstr("match the image's own path"), HasSubstr("'props/kiln.toml' is ignored")));
}

TEST_F(Settings, AnOutputFolderInsideTheSourceIsNotSource) {
    write("art/a.obj", obj(cube()));
    write("art/out/exported.obj", "");
    EXPECT_EQ(kiln({"build", "art/", "-o", "./art/out/"}).status, 0);
}

TEST_F(Settings, ExcludedFilesAndFoldersAreNotBuilt) {
    write("art/a.obj", obj(cube()));
    for (const char* name :
         {"art/wip/deep/b.obj", "art/old/c.obj", "art/d.bak.obj", "art/.hidden/e.obj", "art/._a.obj"}) {
        write(name, "");
    }
    write("art/kiln.toml", "exclude = ['wip/**', 'old', '*.bak.obj']\n");
    build();
    EXPECT_THAT(names_in("out"), ElementsAre("a.obj.0.kmesh", "a.obj.kmodel"));
}

TEST_F(Settings, AnImageThatNothingUsesIsCookedWhereARuleGivesItsUse) {
    for (const char* name : {"art/ground/grass.png", "art/hills.png", "art/preview.png"}) {
        write(name, plain_png(green));
    }
    write("art/kiln.toml",
          "[[rule]]\nmatch = 'ground/*.png'\nuse = 'color'\nformat = 'bc1'\n[[rule]]\nmatch = 'hills.png'\nuse = "
          "'height'\n");
    build();
    EXPECT_THAT(names_in("out"), ElementsAre("ground/grass.png.ktex", "hills.png.height.ktex"));
    EXPECT_EQ(open<Texture>("ground/grass.png.ktex").format(), TextureFormat::Bc1);
}

TEST_F(Settings, AWarningCanBeSilencedOrMadeAnError) {
    write("art/paints.mtl", "newmtl paint\nmap_Kd lost.png\n");
    write("art/quad.obj", painted_quad("paints.mtl"));
    write("art/kiln.toml", "diagnostics = { texture-missing = 'error' }\n");
    EXPECT_EQ(kiln({"build", "art", "-o", "out"}).status, 1);
    EXPECT_THAT(names_in("out"), IsEmpty());
    write("art/kiln.toml",
          "diagnostics = { texture-missing = 'error' }\n[[rule]]\nmatch = 'quad.obj'\ndiagnostics = { texture-missing "
          "= 'off' }\n");
    EXPECT_EQ(build(), "");
}

TEST_F(Settings, EachLimitRefusesByItsName) {
    const std::string arm = Arm().file.binary();
    for (const char* limit : {"source_bytes=100", "cooked_bytes=100", "triangles=11", "joints=1", "nesting=1",
                              "frames=30", "memory_bytes=999"}) {
        const std::string name = std::string(limit).substr(0, std::string(limit).find('='));
        EXPECT_THAT(refusal("arm.fbx", arm, {"--limit", limit}), HasSubstr("the limit '" + name + "'"));
    }
    EXPECT_THAT(refusal("image.png", plain_png(red), {"--limit", "image_side=3"}), HasSubstr("the limit 'image_side'"));
}

} // namespace
} // namespace kiln::test
