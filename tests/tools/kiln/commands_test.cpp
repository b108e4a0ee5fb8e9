#include <nlohmann/json.hpp>

#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class Commands : public Workspace {
protected:
    [[nodiscard]] nlohmann::json inspect(const std::string& file) const {
        return nlohmann::json::parse(kiln({"inspect", "out/" + file, "--json"}).out);
    }
};

TEST_F(Commands, AWrongCallHasStatusTwo) {
    write("art/cube.obj", obj(cube()));
    for (const Words& call : std::vector<Words>{{},
                                                {"bake"},
                                                {"convert", "art/cube.obj"},
                                                {"convert", "art", "-o", "out"},
                                                {"convert", "art/cube.obj", "-o", "out", "--lods", "none"},
                                                {"convert", "art/cube.obj", "-o", "out", "--limit", "size=3"},
                                                {"build", "nowhere", "-o", "out"},
                                                {"build", "art", "-o", ""},
                                                {"build", "art", "-o", "out", "-j", "0"},
                                                {"export", "a.kmodel", "-o", "a.png"}}) {
        const Outcome outcome = kiln(call);
        EXPECT_EQ(outcome.status, 2) << testing::PrintToString(call);
        EXPECT_THAT(outcome.err, HasSubstr("--help"));
    }
    EXPECT_THAT(names_in("out"), IsEmpty());
}

TEST_F(Commands, HelpAndVersionGoToStdout) {
    EXPECT_THAT(kiln({"--version"}).out, has_pattern("^kiln [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
    EXPECT_THAT(kiln({"convert", "--help"}).out, HasSubstr("--lod-ratio"));
}

TEST_F(Commands, InspectGivesTheLodsAsExportDrawsThem) {
    convert("ball.obj", obj(art::sphere(1, 12, 16)));
    const nlohmann::json ball = inspect("ball.obj.kmodel");
    EXPECT_EQ(ball["kind"], "model");
    EXPECT_EQ(ball["lods"][0], (nlohmann::json{{"triangles", 2 * 11 * 16}, {"error", 0.0}, {"parts", 1}}));
    EXPECT_EQ(ball["lods"][2]["triangles"], exported("ball.obj", {"--lod", "2"}).triangles());
    convert("ball.obj", obj(art::sphere(1, 12, 16)), {"--lods", "1"});
    EXPECT_EQ(inspect("ball.obj.0.kmesh")["vertices"], 11 * 16 + 2);
}

TEST_F(Commands, InspectDescribesSetsAndTextures) {
    convert("arm.fbx", Arm().file.binary());
    convert("image.png", png(four_colors(8)));
    const nlohmann::json clip = inspect("arm.fbx.kanim")["clips"][0];
    EXPECT_EQ(clip["name"], "Bend");
    EXPECT_EQ(clip["duration"], 1.0);
    EXPECT_TRUE(clip["bytes"] > 31 && clip["error"] <= 0.001);
    EXPECT_EQ(inspect("image.png.ktex")["mips"][0]["bytes"], 64);
    EXPECT_THAT(kiln({"inspect", "out/arm.fbx.kanim"}).out, has_pattern("name +duration.*\n +0 +Bend +1 "));
}

TEST_F(Commands, NamesStayTextInTablesJsonAndObj) {
    const std::string name = "a\nf 1 1 1\x1b[2J\"\\";
    FbxFile file;
    file.add_material(file.add_mesh(name, art::quad()), name, {1, 1, 1});
    convert("odd.fbx", file.binary());
    EXPECT_EQ(inspect("odd.fbx.kmodel")["nodes"][0]["name"], name);
    EXPECT_THAT(kiln({"inspect", "out/odd.fbx.kmodel"}).out, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\nf 1"))));
    EXPECT_EQ(exported("odd.fbx").triangles(), 2U);
}

TEST_F(Commands, VerifyNamesWhatIsDamagedOrMissing) {
    write("art/wood.png", plain_png(red));
    convert("quad.fbx", textured_fbx("wood.png").binary());
    EXPECT_THAT(kiln({"verify", "out"}).out, HasSubstr("3 files: 0 failed"));
    std::string file = read("out/quad.fbx.0.kmesh");
    file[file.size() / 2] ^= 1;
    write("out/quad.fbx.0.kmesh", file);
    std::filesystem::remove(path("out/wood.png.ktex"));
    const Outcome outcome = kiln({"verify", "out/quad.fbx.kmodel"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("out/quad.fbx.0.kmesh: error: the file is damaged"),
                                   HasSubstr("out/wood.png.ktex: error")));
    EXPECT_EQ(kiln({"verify", "art"}).status, 1);
    EXPECT_EQ(kiln({"inspect", "out/quad.fbx.0.kmesh"}).status, 1);
}

TEST_F(Commands, ExportSaysWhatThereIsToChooseFromAndLeavesNothing) {
    convert("arm.fbx", Arm().file.binary());
    EXPECT_THAT(kiln({"export", "out/arm.fbx.kmodel", "-o", "export/a.obj", "--lod", "5"}).err,
                HasSubstr("from 0 to 0"));
    EXPECT_THAT(kiln({"export", "out/arm.fbx.kmodel", "-o", "export/a.obj", "--clip", "Walk"}).err,
                HasSubstr("one of: Bend"));
    EXPECT_THAT(names_in("export"), IsEmpty());
}

} // namespace
} // namespace kiln::test
