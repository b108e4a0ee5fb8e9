// The forms and versions of FBX, and files that are not what they claim.

#include "kiln/animation_set.hpp"
#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/importing.hpp"
#include "support/old_fbx.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using namespace std::string_literals;
using FbxFiles = Workspace;

TEST_F(FbxFiles, EveryFormGivesTheSameBytes) {
    Arm arm;
    arm.file.add_texture(arm.file.add_material(arm.mesh, "skin", {1, 0.5, 0.25}), "DiffuseColor", "skin.png",
                         png(four_colors(8)));
    convert("arm.fbx", arm.file.binary(7400));
    const auto expected = files_in("out");
    for (const std::string& form : {arm.file.binary(7100), arm.file.binary(7700), arm.file.ascii(),
                                    "\xEF\xBB\xBF" + replaced(arm.file.ascii(), "\n", "\r\n")}) {
        std::filesystem::remove_all(path("out"));
        convert("arm.fbx", form);
        EXPECT_TRUE(files_in("out") == expected);
    }
}

TEST_F(FbxFiles, Version6HasItsMeshSkinTextureAndTake) {
    write("art/wood.png", plain_png(red));
    const std::string ascii = art::fbx_ascii(old_fbx(), 6100);
    for (const std::string& form : {art::fbx_binary(old_fbx(), 6100), ascii,
                                    replaced(replaced(ascii, ", \"L\"", "\n,L"), R"("U", "s")", "U,s")}) {
        EXPECT_EQ(convert("old.fbx", form), "");
        const Model old = model("old.fbx");
        EXPECT_THAT(node_names(old), ElementsAre("Sail", "Bone"));
        EXPECT_EQ(old.node_properties(0).find("health").value().numbers[0], 7);
        EXPECT_EQ(old.material(0).texture(TextureRole::BaseColor).value().path, "wood.png.ktex");
        EXPECT_EQ(open<AnimationSet>("old.fbx.kanim").clip(0).frame_rate, 24.0F);
        EXPECT_TRUE(has_point(posed("old.fbx", "Lift", 0.5), {0.5, 1.125, 0.5}));
        EXPECT_TRUE(has_point(posed("old.fbx", "Lift", 1.5), {1, 4.375, 0.5}));
    }
}

TEST_F(FbxFiles, OtherVersionsAreRefusedByTheirNumber) {
    EXPECT_THAT(refusal("a.fbx", art::fbx_binary(old_fbx(), 5800)),
                AllOf(HasSubstr("5.8 (5800)"), HasSubstr("[fbx-version]")));
    EXPECT_THAT(refusal("a.fbx", replaced(art::fbx_ascii(old_fbx(), 6000), "6100", "6000")), HasSubstr("6.0 (6000)"));
    EXPECT_THAT(refusal("a.fbx", "; FBX 5.0.0 project file\n= not today's grammar"), HasSubstr("5.0 (5000)"));
    EXPECT_THAT(refusal("a.fbx", Arm().file.binary(9000)), HasSubstr("9000"));
}

TEST_F(FbxFiles, WhatAFileReallyIsGetsNamed) {
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (const char* name : {"a.fbx", "a.obj", "a.3ds"}) {
        for (const auto& [content, cause] : {std::pair(""s, "empty"),
                                             {" \r\n", "empty"},
                                             {std::string(999, '\0'), "zeros"},
                                             {pointer, "Git LFS"},
                                             {"\xEF\xBB\xBF\n<!doctype HTML>\n<title>Sign in</title>", "web page"},
                                             {"PK\3\4...", "ZIP"},
                                             {plain_png(red), "a PNG image"},
                                             {"\1\2\3\4\5\6\7\1\2\3", "this is not a"}}) {
            EXPECT_THAT(refusal(name, content), HasSubstr(cause)) << name;
        }
    }
    EXPECT_THAT(refusal("a.obj", Arm().file.binary()), HasSubstr("a binary FBX file"));
}

TEST(FbxDamage, EveryTruncationOfABinaryFileIsCalledCutShort) {
    const std::string file = textured_fbx("a.png").binary();
    for (std::size_t size = 1; size < file.size(); ++size) {
        LoneFile lone("a.fbx");
        lone.diagnostics.guard([&] { (void)lone.import(file.substr(0, size)); });
        ASSERT_EQ(lone.diagnostics.all().size(), 1U) << size;
        ASSERT_EQ(lone.diagnostics.all()[0].code, pipeline::Code::FileTruncated) << size;
    }
}

TEST(FbxDamage, EveryTruncationOfAnAsciiFileIsCalledCutShort) {
    const std::string file = textured_fbx("a.png").ascii();
    for (std::size_t size = 5; size < file.size() - 1; ++size) {
        LoneFile lone("a.fbx");
        lone.diagnostics.guard([&] { (void)lone.import(file.substr(0, size)); });
        ASSERT_EQ(lone.diagnostics.all().size(), 1U) << size;
        ASSERT_EQ(lone.diagnostics.all()[0].code, pipeline::Code::FileTruncated) << size;
    }
}

TEST_F(FbxFiles, CountsAreCheckedAgainstTheSizeBeforeMemoryIsTaken) {
    FbxFile file;
    file.add_mesh("Cube", cube());
    EXPECT_THAT(refusal("a.fbx", replaced(file.binary(), "d" + art::raw(72), "d" + art::raw(2000000000))),
                AllOf(HasSubstr("at offset "), HasSubstr("claims 2000000000 numbers")));
    EXPECT_THAT(refusal("a.fbx", replaced(file.binary(), "d" + art::raw(72), "d" + art::raw(75))),
                HasSubstr("does not unpack"));
    EXPECT_THAT(refusal("a.fbx", replaced(file.ascii(), "*72", "*2000000000")),
                has_pattern("a.fbx:[0-9]+: error: .*claims"));
    EXPECT_THAT(refusal("a.fbx", replaced(file.ascii(), "*72", "*69")), HasSubstr("should have 69 numbers"));
    EXPECT_THAT(refusal("a.fbx", replaced(file.ascii(), ",-24", ",-25")),
                HasSubstr("uses vertex 24, but there are 24"));
}

TEST_F(FbxFiles, ArraysThatInflatePastTheLimitsAreRefused) {
    FbxFile file;
    file.record(FbxFile::geometry_of(file.add_mesh("Cube", cube())))["PolygonVertexIndex"].values = {
        std::vector<std::int32_t>(18000000)};
    // Over what a worker takes to start under a sanitizer.
    EXPECT_THAT(refusal("a.fbx", file.binary(), {"--limit", "memory_bytes=70000000"}), HasSubstr("once inflated"));
    EXPECT_THAT(refusal("a.fbx", file.binary(), {"--limit", "triangles=1000"}), HasSubstr("the limit 'triangles'"));
}

TEST_F(FbxFiles, CyclesAndDeepNestingAreRefused) {
    FbxFile cycle;
    const FbxFile::Id first = cycle.add_object("Model", "Egg", "Null");
    cycle.connect(first, cycle.add_mesh("Hen", cube(), first));
    EXPECT_THAT(refusal("a.fbx", cycle.binary()), HasSubstr("cycle"));

    FbxFile deep;
    FbxFile::Id node = FbxFile::scene_root;
    for (int depth = 0; depth < 1023; ++depth) {
        node = deep.add_node("Link", node);
    }
    node = deep.add_mesh("Cube", cube(), node);
    convert("deep.fbx", deep.binary());
    deep.add_node("Too deep", node);
    EXPECT_THAT(refusal("a.fbx", deep.binary()), HasSubstr("the limit 'nesting'"));

    std::string braces = "; FBX 7.4.0 project file\n";
    for (int depth = 0; depth < 100000; ++depth) {
        braces += "A: {";
    }
    EXPECT_THAT(refusal("a.fbx", braces), HasSubstr("the limit 'nesting'"));
}

TEST_F(FbxFiles, AnEndlessTakeAndNumbersThatAreNoneAreRefused) {
    Arm arm;
    arm.file.set(arm.bend - 1, "LocalStop", std::numeric_limits<std::int64_t>::max());
    EXPECT_THAT(refusal("a.fbx", arm.file.binary()), HasSubstr("the limit 'frames'"));
    arm.file.set(arm.upper, "Lcl Rotation", std::nan(""), 0, 0);
    EXPECT_THAT(refusal("a.fbx", arm.file.binary(), {"--drop-clips"}),
                AllOf(HasSubstr("'Upper'"), HasSubstr("[not-a-number]")));
}

TEST_F(FbxFiles, WhatIsDroppedIsNamed) {
    Arm arm;
    arm.file.connect(arm.file.add_object("Geometry", "", "NurbsSurface"), arm.file.add_node("Hull"));
    arm.file.add_object("Constraint", "Aim", "Aim");
    EXPECT_THAT(convert("a.fbx", arm.file.binary()),
                AllOf(HasSubstr("NURBS surface 'Hull'"), HasSubstr("constraint 'Aim'")));
}

TEST_F(FbxFiles, BothImportersAgreeWhereAssimpIsRight) {
    Arm arm;
    const FbxFile::Id prop = arm.file.add_mesh("Prop", cube(), arm.lower);
    arm.file.set(prop, "Lcl Rotation", 10, 20, 30);
    arm.file.set(prop, "Lcl Scaling", 0.5, 1, 2);
    arm.file.add_material(prop, "wood", {1, 0.5, 0.25});
    arm.file.set_global("UnitScaleFactor", 50.0);
    const std::string pair =
        art::obj_text({{"Ball", art::sphere(1, 5, 7), "paint"}, {"Box", cube(), "paint"}}, "paints.mtl");
    write("art/paints.mtl", "newmtl paint\nKd 0.5 0.25 1\n");
    for (const auto& [name, content] :
         {std::pair("a.fbx"s, arm.file.binary()), {"b.fbx", arm.file.ascii()}, {"c.obj", pair}}) {
        std::vector<Exported> results;
        for (const char* importer : {"auto", "assimp"}) {
            convert(name, content, {"--importer", importer});
            results.push_back(name == "c.obj" ? exported(name) : posed(name, "Bend", 0.5));
        }
        ASSERT_EQ(results[0].triangles(), results[1].triangles()) << name;
        EXPECT_NEAR(results[0].volume(), results[1].volume(), 1e-3);
        EXPECT_EQ(results[0].normal_count(), results[1].normal_count());
        EXPECT_EQ(results[0].library, results[1].library);
        for (const Exported::Corner& corner : results[0].corners) {
            ASSERT_TRUE(has_point(results[1], corner.position)) << name;
        }
    }
}

} // namespace
} // namespace kiln::test
