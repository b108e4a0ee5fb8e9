#include "support/background.hpp"
#include "support/gltf_file.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Gates : public SmallProject {};

TEST_F(Gates, StrictFailsOnAWarningAlsoOfAFreshAsset) {
    write("art/quad.fbx", textured_fbx("lost.png").binary());
    EXPECT_EQ(rebuild().outcome.status, 0);
    const Built strict = rebuild({"--strict"});
    EXPECT_EQ(strict.outcome.status, 1);
    EXPECT_THAT(strict.with("failed"), ElementsAre("quad.fbx"));
    EXPECT_EQ(rebuild({"--strict", "--diagnostic", "texture-missing=off"}).with("fresh").size(), 5U);
}

TEST_F(Gates, EachBudgetAllowsItsOwnNumberAndNoMore) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/maps/wood.png", png(four_colors(32)));
    rebuild();
    const auto failed = [this](const std::string& match, const std::string& budget, std::size_t amount) {
        write("art/kiln.toml", fmt::format("[[rule]]\nmatch = '{}'\nbudget = {{ {} = {} }}\n", match, budget, amount));
        const Built built = rebuild();
        EXPECT_THAT(built.with("built"), IsEmpty());
        EXPECT_EQ(built.outcome.err.find("over the budget of " + std::to_string(amount)) != std::string::npos,
                  built.outcome.status == 1);
        return built.with("failed");
    };
    const std::size_t bytes = read("out/cube.obj.kmodel").size() + read("out/cube.obj.0.kmesh").size();
    for (const auto& [source, budget, amount] :
         std::vector<std::tuple<std::string, std::string, std::size_t>>{{"cube.obj", "triangles", 12},
                                                                        {"cube.obj", "bytes", bytes},
                                                                        {"arm.fbx", "joints", 2},
                                                                        {"props/a.obj", "texture_size", 32}}) {
        EXPECT_THAT(failed(source, budget, amount), IsEmpty()) << budget;
        EXPECT_THAT(failed(source, budget, amount - 1), ElementsAre(source)) << budget;
    }
    EXPECT_THAT(failed("maps/*", "texture_size", 16), ElementsAre("maps/wood.png", "props/a.obj", "props/b.obj"));
}

TEST_F(Gates, ABudgetCanBeAWarningAndItsKeysAreChecked) {
    EXPECT_THAT(build({"--budget", "triangles=5", "--diagnostic", "budget=warning"}),
                HasSubstr("art/cube.obj: warning: triangles is 12"));
    write("art/kiln.toml", "budget = { triangels = 1 }\n");
    EXPECT_THAT(rebuild().outcome.err,
                HasSubstr("kiln.toml:1: error: 'triangels' is not a known budget; did you mean 'triangles'?"));
}

TEST_F(Gates, ReportsKeepNamesAsText) {
    KILN_NEEDS_POSIX("names with < in them")
    const std::string name = "<b>&\"it's\"\x1b.obj";
    write("art/" + name, "f 1 2 3\n");
    const Built built = rebuild({"--junit", "junit.xml"});
    EXPECT_THAT(built.with("failed"), ElementsAre(name));
    EXPECT_EQ(built.report["assets"][0]["diagnostics"][0]["line"], 1);
    EXPECT_EQ(built.report["assets"][1]["outputs"][1]["bytes"], read("out/cube.obj.kmodel").size());
    EXPECT_THAT(read("junit.xml"), AllOf(HasSubstr(R"(tests="5" failures="1")"),
                                         HasSubstr(R"(name="&#60;b&#62;&#38;&#34;it&#39;s&#34;\x1b.obj")"),
                                         HasSubstr(R"(<failure type="obj-index")"), Not(HasSubstr("<b>"))));
}

TEST_F(Gates, AMistakeInTheRulesIsAFailedTest) {
    write("art/kiln.toml", "lodz = 1\n");
    EXPECT_EQ(rebuild({"--junit", "junit.xml"}).report["diagnostics"][0]["code"], "config");
    EXPECT_THAT(read("junit.xml"),
                AllOf(HasSubstr(R"(tests="1" failures="1")"), HasSubstr(R"(<failure type="config")")));
}

class Diff : public SmallProject {
protected:
    Diff() {
        write("art/arm.fbx", Arm().file.ascii());
        rebuild({}, "old");
    }

    std::string diff(const Words& flags = {}) {
        rebuild();
        Words arguments = {"diff", "old", "out"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        const Outcome outcome = kiln(arguments);
        EXPECT_EQ(outcome.status, files_in("old") == files_in("out") ? 0 : 1) << outcome.err;
        return outcome.out;
    }
};

TEST_F(Diff, EqualBuildsHaveNone) {
    EXPECT_EQ(diff(), "No differences in 6 assets.\n");
    EXPECT_EQ(kiln({"diff", "old", "nowhere"}).status, 2);
}

TEST_F(Diff, TellsTrianglesBoundsSizesAndWhatCameAndWent) {
    write("art/cube.obj", obj(art::quad().transformed(scaled(2, 3, 1))));
    write("art/maps/wood.png", png(four_colors(32)));
    fs::rename(path("art/props/b.obj"), path("art/props/c.obj"));
    EXPECT_THAT(
        diff(),
        AllOf(HasSubstr("triangles: 12 → 2 (-83%)"), HasSubstr("(0, 0, 0) to (1, 1, 1) → (0, 0, 0) to (2, 3, 0)"),
              HasSubstr("→ 32×32"), HasSubstr("removed props/b.obj.kmodel (model, 2 triangles"),
              HasSubstr("added   props/c.obj.kmodel"), HasSubstr("2 changed, 1 added, 1 removed, 3 unchanged")));
    const auto json = nlohmann::json::parse(diff({"--json"}));
    EXPECT_EQ(json["assets"][0]["path"], "cube.obj.kmodel");
    EXPECT_EQ(json["assets"][0]["changes"][0]["old"], 12);
    EXPECT_EQ(json["assets"][0]["new_bytes"], read("out/cube.obj.kmodel").size() + read("out/cube.obj.0.kmesh").size());
    EXPECT_THAT(kiln({"diff", "old/props/a.obj.kmodel", "old/cube.obj.kmodel"}).out, HasSubstr("triangles: 2 → 12"));
}

TEST_F(Diff, TellsALostJointOrClipAndAChangedMaterial) {
    write("art/arm.fbx", replaced(replaced(read("art/arm.fbx"), "Lower", "Forearm"), "Bend", "Wave"));
    write("art/props/paints.mtl", "newmtl paint\nKd 1 0 0\nmap_Kd wood.png\n");
    EXPECT_THAT(diff(),
                AllOf(HasSubstr("lost joint 'Lower'"), HasSubstr("new joint 'Forearm'"), HasSubstr("lost clip 'Bend'"),
                      HasSubstr("material 'paint': base_color (1, 1, 1, 1) → (1, 0, 0, 1)")));
}

TEST_F(Diff, NamesEachKindOfChangeToAModel) {
    write("art/busy.glb", busy_gltf().glb());
    rebuild({}, "old");
    const std::string coat = "/materials/0/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture";
    for (const auto& [pointer, value, said] : std::vector<std::tuple<std::string, Json, std::string>>{
             {coat + "/extensions/KHR_texture_transform/scale/0", 5, "transform"},
             {"/samplers/0/wrapS", 33071, "wrap (repeat, repeat) → (clamp, repeat)"},
             {"/materials/0/doubleSided", true, "two_sided"},
             {"/materials/0/extensions/KHR_materials_ior/ior", 2, "ior 1.25 → 2"},
             {"/nodes/0/extras/loot", 4, "loot 3 → 4"},
             {"/cameras/0/perspective/znear", 2, "near 0.5 → 2"},
             {"/extensions/KHR_lights_punctual/lights/0/range", 9, "range 7 → 9"},
             {"/extensions/KHR_materials_variants/variants/0/name", "day", "variants"}}) {
        GltfFile file = busy_gltf();
        file.json[Json::json_pointer(pointer)] = value;
        write("art/busy.glb", file.glb());
        EXPECT_THAT(diff(), HasSubstr(said));
    }
    write("art/kiln.toml", "meshlets = true");
    EXPECT_THAT(diff(), HasSubstr("meshlets 0 → 1"));
}

TEST_F(Diff, MarkdownKeepsNamesAsText) {
    KILN_NEEDS_POSIX("names with < in them")
    write("art/a|`b` <img> @all.obj", obj(cube()));
    EXPECT_THAT(diff({"--markdown"}), HasSubstr("| `` a\\|`b` <img> @all.obj.kmodel `` | added |"));
}

class Depfile : public SmallProject {
protected:
    /// Whether the build tool runs kiln.
    bool converts(const Words& tool) const {
        const Outcome outcome = run(tool);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        return outcome.out.find(" built, ") != std::string::npos;
    }

    /// Later than all that was built, however coarse the clock.
    void write_later(const std::string& name, const std::string& content) const {
        wait_until([&] {
            write(name, content);
            return fs::last_write_time(path(name)) > fs::last_write_time(path("out/a.obj.kmodel"));
        });
    }

    void check(const Words& tool) {
        KILN_NEEDS_POSIX("a shell")
        if (run({"sh", "-c", "command -v " + tool[0]}).status != 0) {
            GTEST_SKIP() << "there is no " << tool[0];
        }
        write("art/props/paints.mtl", "newmtl paint\nmap_Kd my $wood #1.png\n");
        EXPECT_TRUE(converts(tool));
        EXPECT_FALSE(converts(tool));
        for (const Texel& color : {red, blue}) {
            write_later("art/props/my $wood #1.png", plain_png(color));
            EXPECT_TRUE(converts(tool));
            EXPECT_FALSE(converts(tool));
            EXPECT_EQ(decoded(open<Texture>("my $wood #1.png.ktex")).texels[0], color);
        }
        // The second folder is what a pattern would take the first for.
        write("art/props/1/other.png", "");
        for (const std::string image : {"[1]/other.png", "50%.png", "tom's & co^.png", "a=b;c (2).png"}) {
            write("art/props/" + image, plain_png(red));
            write_later("art/props/paints.mtl", "newmtl paint\nmap_Kd " + image + "\n");
            EXPECT_TRUE(converts(tool));
            EXPECT_FALSE(converts(tool)) << image;
            write_later("art/props/" + image, plain_png(blue));
            EXPECT_TRUE(converts(tool)) << image;
        }
        write_later("art/props/paints.mtl", "newmtl paint\nmap_Kd wood.png\n");
        EXPECT_TRUE(converts(tool));
        write_later("art/props/wood.png", plain_png(green));
        EXPECT_TRUE(converts(tool));
        fs::remove(path("art/props/paints.mtl"));
        EXPECT_TRUE(converts(tool));
    }

    const std::string command = "'" KILN_PROGRAM "' convert art/props/a.obj -o out --depfile a.d";
};

TEST_F(Depfile, NinjaConvertsAgainWhenAnImageAppearsOrChangesOrALibraryGoes) {
    write("build.ninja", "rule kiln\n  command = " + command +
                             "\n  depfile = a.d\n  deps = gcc\nbuild out/a.obj.kmodel: kiln art/props/a.obj\n");
    check({"ninja"});
}

TEST_F(Depfile, MakeDoesToo) {
    write("Makefile", "out/a.obj.kmodel: art/props/a.obj\n\t" + command + "\n-include a.d\n");
    check({"make"});
}

} // namespace
} // namespace kiln::test
