#include <cmath>

#include "kiln/binding.hpp"
#include "kiln/sampling.hpp"
#include "kiln/skinning.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Animation = Workspace;

std::vector<Transform> sampled(const Clip& clip, float seconds) {
    std::vector<float> scratch(sample_scratch_size(clip.joint_count));
    std::vector<Transform> pose(clip.joint_count);
    sample_clip(clip, seconds, scratch, pose);
    return pose;
}

TEST_F(Animation, ATakeBecomesAClipInAFileOfItsOwn) {
    convert("arm.fbx", Arm().file.binary());
    EXPECT_THAT(names_in("out"), ElementsAre("arm.fbx.0.kmesh", "arm.fbx.kanim", "arm.fbx.kmodel"));
    const auto set = open<AnimationSet>("arm.fbx.kanim");
    ASSERT_EQ(set.clip_count(), 1U);
    EXPECT_EQ(set.clip(0).name, "Bend");
    EXPECT_EQ(set.clip(0).last_frame, 30);
    EXPECT_FLOAT_EQ(set.clip(0).duration(), 1.0F);
    EXPECT_LE(set.clip(0).error, 0.001F);
}

TEST_F(Animation, PosesLieBetweenFramesAndClampAtTheEnds) {
    convert("arm.fbx", Arm().file.binary());
    EXPECT_TRUE(has_point(exported("arm.fbx"), Arm::tip(0)));
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", 0.35), Arm::tip(31.5), 1.1e-3));
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", 9), Arm::tip(90), 1.1e-3));
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", -9), Arm::tip(0), 1.1e-3));
}

TEST_F(Animation, ATimeThatIsNotANumberIsTheStart) {
    convert("arm.fbx", Arm().file.binary());
    const auto set = open<AnimationSet>("arm.fbx.kanim");
    EXPECT_EQ(sampled(set.clip(0), std::nanf(""))[1].rotation, sampled(set.clip(0), 0.0F)[1].rotation);
}

TEST_F(Animation, ASetFromAFileWithNoMeshBindsByNameInAnyOrder) {
    FbxFile moves;
    const FbxFile::Id take = moves.add_take("Wave", 0, 1);
    moves.animate(take, moves.add_node("Tail"), "Lcl Translation", 0, {{0, 0}, {1, 5}});
    const FbxFile::Id lower = moves.add_node("Lower");
    moves.set(lower, "Lcl Translation", 0, 1, 0);
    moves.animate(take, lower, "Lcl Rotation", 2, {{0, 0}, {1, -60}});
    convert("moves.fbx", moves.binary(), {"--reach", "1"});
    EXPECT_THAT(names_in("out"), ElementsAre("moves.fbx.kanim"));

    convert("arm.fbx", Arm().file.binary());
    EXPECT_THAT(bind(model("arm.fbx"), open<AnimationSet>("moves.fbx.kanim"))->nodes, ElementsAre(-1, 1));
    EXPECT_TRUE(has_point(exported("arm.fbx", {"--anim", "out/moves.fbx.kanim", "--time", "1"}), Arm::tip(-60)));
}

TEST_F(Animation, ASetThatFitsNoJointIsAnErrorWithNamesFromBothSides) {
    convert("arm.fbx", Arm().file.binary());
    convert("cube.obj", obj(cube()));
    const Error error = bind(model("cube.obj"), open<AnimationSet>("arm.fbx.kanim")).error();
    EXPECT_EQ(error.code, ErrorCode::Mismatch);
    EXPECT_THAT(error.cause, AllOf(HasSubstr("'Lower'"), HasSubstr("'Thing'")));
}

TEST_F(Animation, SkinningTurnsNormalsAndTangentsToo) {
    convert("arm.fbx", Arm().file.binary(), {"--layout", "float"});
    const Mesh column = mesh("arm.fbx");
    const std::vector<glm::mat4> bones(2, glm::mat4(moved(0, 0, 3) * turned(2, 90) * scaled(2, 2, 2)));
    std::vector<glm::vec3> positions(column.vertex_count());
    std::vector<glm::vec3> normals(column.vertex_count());
    std::vector<glm::vec4> tangents(column.vertex_count());
    skin_vertices(column, bones, {positions, normals, tangents});
    const auto quarter_turned = [&](Attribute attribute, std::size_t vertex) {
        const glm::vec4 value = (*column.find_stream(attribute))[vertex];
        return glm::dvec3(-value.y, value.x, value.z);
    };
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        EXPECT_TRUE(
            is_near(positions[vertex], 2.0 * quarter_turned(Attribute::Position, vertex) + glm::dvec3(0, 0, 3)));
        EXPECT_TRUE(is_near(normals[vertex], quarter_turned(Attribute::Normal, vertex)));
        EXPECT_TRUE(is_near(glm::vec3(tangents[vertex]), quarter_turned(Attribute::Tangent, vertex)));
    }
}

TEST_F(Animation, JointBoundsAreInTheJointsOwnSpace) {
    convert("arm.fbx", Arm().file.binary());
    const Model arm = model("arm.fbx");
    const Box box = arm.joint_bounds()[*arm.find_node("Lower")];
    EXPECT_TRUE(is_near(box.min, {-0.1, 1, -0.1}));
    EXPECT_TRUE(is_near(box.max, {0.1, 1, 0.1}));
    EXPECT_TRUE(is_near(arm.bounds().max, {0.1, 2, 0.1}));
}

TEST_F(Animation, SettingsDropTheMeshOrTheClips) {
    write("art/a.fbx", Arm().file.binary());
    write("art/b.fbx", Arm().file.binary());
    write("art/kiln.toml",
          "[[rule]]\nmatch = 'a.fbx'\ndrop_mesh = true\n[[rule]]\nmatch = 'b.fbx'\ndrop_clips = true\n");
    build();
    EXPECT_THAT(names_in("out"), ElementsAre("a.fbx.kanim", "b.fbx.0.kmesh", "b.fbx.kmodel"));
    EXPECT_THAT(refusal("c.fbx", Arm(false).file.binary(), {"--drop-clips", "--drop-mesh"}),
                HasSubstr("[no-geometry]"));
}

TEST_F(Animation, RulesCutClipsByFrame) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/kiln.toml",
          "[[rule]]\nmatch = '*.fbx'\nclips = [{ name = 'middle', first = 10, last = 25 }, { name = 'held', first = 30 "
          "}]\n");
    build();
    const auto set = open<AnimationSet>("arm.fbx.kanim");
    ASSERT_EQ(set.clip_count(), 2U);
    EXPECT_EQ(set.clip(0).first_frame, 10);
    EXPECT_FLOAT_EQ(set.clip(0).duration(), 0.5F);
    EXPECT_EQ(set.clip(1).frame_count(), 1U);
    EXPECT_TRUE(has_point(posed("arm.fbx", "middle", 0.1), Arm::tip(39)));
    EXPECT_TRUE(has_point(posed("arm.fbx", "held", 0), Arm::tip(90)));

    write("art/kiln.toml", "[[rule]]\nmatch = '*.fbx'\nclips = [{ name = 'long', first = 10, last = 99 }]\n");
    EXPECT_THAT(kiln({"build", "art", "-o", "out"}).err,
                AllOf(HasSubstr("'long'"), HasSubstr("frames 0 to 30"), HasSubstr("[clip-range]")));
}

TEST_F(Animation, APrefixStaysWhereItTellsClipsApart) {
    Arm arm;
    for (const char* name : {"Other|Bend", "Rig|Lift"}) {
        arm.file.animate(arm.file.add_take(name, 0, 1), arm.upper, "Lcl Translation", 1, {{0, 0}, {1, 1}});
    }
    convert("arm.fbx", arm.file.binary());
    const auto set = open<AnimationSet>("arm.fbx.kanim");
    EXPECT_TRUE(set.find_clip("Rig|Bend") && set.find_clip("Other|Bend") && set.find_clip("Lift"));
}

TEST_F(Animation, TheSampleProgramPosesTheSampleArt) {
    ASSERT_EQ(kiln({"convert", KILN_SOURCE_DIR "/samples/art/creatures/sprout.fbx", "-o", "out/creatures"}).status, 0);
    const Outcome outcome =
        run({KILN_POSE_SAMPLE, "out/creatures/sprout.fbx.kmodel", "out/creatures/sprout.fbx.kanim", "Bow", "0"});
    EXPECT_THAT(outcome.out, HasSubstr("1.00 m high")) << outcome.err;
}

} // namespace
} // namespace kiln::test
