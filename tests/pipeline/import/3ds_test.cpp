#include <numbers>

#include "kiln/animation_set.hpp"
#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/importing.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

constexpr auto half_turn = std::numbers::pi_v<float>;

class ThreeDs : public Workspace {
protected:
    /// A box with unequal sides, so that any mirroring shows.
    static Shape brick() { return art::box({0, 0, 0}, {1, 2, 3}); }

    Exported converted(const File3ds& file) const {
        EXPECT_EQ(convert("a.3ds", file.bytes()), "");
        return exported("a.3ds");
    }

    /// `matrix` is in the file's Z-up space.
    static void expect_brick_at(const Exported& result, const glm::dmat4& matrix) {
        for (const glm::dvec3& corner : brick().transformed(turned(0, -90) * matrix).positions) {
            ASSERT_TRUE(has_point(result, corner));
        }
    }
};

TEST_F(ThreeDs, ZIsUpTheMasterScaleIsIgnoredAndNamesSurvive) {
    const Exported result = converted(
        {.materials = {{"Clay", {0.5, 0.25, 1}}}, .objects = {{"Brick", brick(), "Clay"}}, .master_scale = 39.37F});
    EXPECT_TRUE(has_bounds(result, {0, 0, -2}, {1, 3, 0}));
    EXPECT_THAT(result.library, HasSubstr("newmtl Clay\nKd 0.5 0.25 1\nd 1\n"));
    EXPECT_THAT(node_names(model("a.3ds")), ElementsAre("Brick"));
}

TEST_F(ThreeDs, FacesThatLieOnEachOtherKeepTheirOwnSmoothing) {
    const Shape roofs = {.positions = {{0, 0, 1}, {0, 1, 1}, {1, 0, 0}, {-1, 0, 0}},
                         .faces = {{0, 2, 1}, {0, 1, 3}, {0, 2, 1}, {0, 1, 3}}};
    converted({.objects = {{"Roofs", roofs, "", {1, 1, 0, 0}}}});
    // The eaves have one normal each, and each end of the ridge a smooth one and two flat ones.
    EXPECT_EQ(mesh("a.3ds").vertex_count(), 8U);
}

TEST_F(ThreeDs, FacesAreFlatUnlessTheirGroupsShareABit) {
    // Each face of the box has its own four vertices, as at UV seams.
    for (const auto& [groups, normals] : {std::pair(std::vector<std::uint32_t>{}, 24U),
                                          {{0, 0, 0, 0, 0, 0}, 24U},
                                          {{1, 1, 1, 1, 1, 1}, 8U},
                                          {{3, 3, 6, 6, 8, 0}, 16U}}) {
        EXPECT_EQ(converted({.objects = {{"Brick", brick(), "", groups}}}).normal_count(), normals);
    }
}

TEST_F(ThreeDs, EachInstanceHasItsOwnPivotUnderItsOwnParent) {
    const glm::dmat4 saved = moved(5, 0, 0) * turned(2, 90);
    const std::vector<File3ds::Key> quarter = {{.value = {0, 0, 1}, .angle = -half_turn / 2}};
    const Exported result = converted(
        {.objects = {{"Brick", brick().transformed(saved), "", {}, saved},
                     {"Loose", brick().transformed(moved(0, 0, 9))}},
         .nodes = {
             {.object = "Brick",
              .instance = "Twin",
              .parent = 2,
              .pivot = {1, 0, 0},
              .positions = {{.value = {0, 0, 4}}}},
             {.object = "Brick", .positions = {{.value = {5, 0, 0}}}, .rotations = quarter},
             {.object = "$$$DUMMY", .instance = "Hook", .rotations = quarter, .scales = {{.value = {-1, 1, 1}}}}}});
    expect_brick_at(result, saved);
    expect_brick_at(result, turned(2, 90) * scaled(-1, 1, 1) * moved(-1, 0, 4));
    expect_brick_at(result, moved(0, 0, 9));
    EXPECT_NEAR(result.volume(), 18, 1e-2);
    EXPECT_THAT(node_names(model("a.3ds")), ElementsAre("Hook", "Twin", "Brick", "Loose"));
}

TEST_F(ThreeDs, AMirroredObjectComesOutAsItsPointsAreStored) {
    for (const glm::dmat4& mirror : {scaled(-1, 1, 1), scaled(1, 1, -1), scaled(-1, -1, -1)}) {
        for (const bool node_mirrors_too : {false, true}) {
            const glm::vec3 scale = node_mirrors_too ? mirror * glm::dvec4(1.0) : glm::dvec4(1.0);
            const Exported result = converted(
                {.objects = {{"Brick", brick().transformed(moved(4, 0, 0)), "", {}, moved(4, 0, 0) * mirror}},
                 .nodes = {{.object = "Brick", .positions = {{.value = {4, 0, 0}}}, .scales = {{.value = scale}}}}});
            expect_brick_at(result, moved(4, 0, 0));
            EXPECT_NEAR(result.volume(), 6, 1e-2);
        }
    }
}

TEST_F(ThreeDs, EachFaceHasTheMaterialThatItNamesAndNoOther) {
    const File3ds file{.materials = {{"01 - Default", {0.5, 0.5, 0.5}}, {"Red", {1, 0, 0}}, {"RED", {0, 1, 0}}},
                       .objects = {{"A", brick()}, {"B", brick(), "RED"}, {"C", brick(), "Gone"}}};
    EXPECT_THAT(convert("a.3ds", file.bytes()), AllOf(HasSubstr("'Gone'"), HasSubstr("[material-missing]")));
    EXPECT_THAT(exported("a.3ds").library, AllOf(HasSubstr("newmtl RED\nKd 0 1 0"), Not(HasSubstr("01 - Default"))));
}

TEST_F(ThreeDs, LightsAndCamerasAfterAChunkOfZerosAreRead) {
    const auto chunk = [](int id, const std::string& content) {
        return art::raw(static_cast<std::uint16_t>(id), static_cast<int>(content.size() + 6)) + content;
    };
    const std::string spot = chunk(0x4610, art::raw(glm::vec3(0, 0, 0), 40.F, 60.F));
    const std::string light =
        chunk(0x4600, art::raw(glm::vec3(0, 0, 5)) + chunk(0x10, art::raw(glm::vec3(1, 0.5, 0))) + spot);
    const std::string camera = chunk(0x4700, art::raw(glm::vec3(0, -9, 0), glm::vec3(0), 0.F, 40.F));
    convert("a.3ds", chunk(0x4D4D, chunk(0x3D3D, chunk(0x4000, std::string("Sun\0", 4) + light) + std::string(6, '\0') +
                                                     chunk(0x4000, std::string("Eye\0", 4) + camera))));
    const Model cooked = model("a.3ds");
    ASSERT_TRUE(cooked.light_count() == 1 && cooked.camera_count() == 1);
    EXPECT_TRUE(is_near(cooked.light(0).aim.forward, {0, -1, 0}));
    EXPECT_EQ(cooked.light(0).outer_angle, 30);
    EXPECT_TRUE(is_near(cooked.rest_pose()[cooked.camera(0).node].translation, {0, 0, 9}));
    EXPECT_TRUE(is_near(cooked.camera(0).aim.forward, {0, 0, -1}));
}

TEST_F(ThreeDs, TheTwoSidedFlagIsKept) {
    // An empty chunk takes the place of the end of the name.
    const std::string plain = File3ds{.materials = {{"Leaf123456"}}, .objects = {{"A", brick(), "Leaf"}}}.bytes();
    const auto header = [](std::uint16_t id, int size) { return art::raw(id, size); };
    convert("a.3ds", replaced(plain, header(0xA000, 17) + "Leaf123456" + '\0',
                              header(0xA000, 11) + "Leaf" + '\0' + header(0xA081, 6)));
    EXPECT_TRUE(model("a.3ds").material(0).two_sided);
}

TEST_F(ThreeDs, PointsStayAsSavedWithTooFewUvsAFlatMatrixOrANodeWithNoKeys) {
    Shape few_uvs = brick().transformed(moved(5, 0, 0));
    few_uvs.uvs.resize(2);
    const File3ds::Node placed{.object = "Brick", .positions = {{.value = {5, 0, 0}}}};
    for (const auto& [matrix, node] :
         {std::pair(moved(5, 0, 0) * scaled(1, 1, 0), placed),
          {moved(5, 0, 0), {.object = "Brick", .positions = {}, .rotations = {}, .scales = {}}}}) {
        const Exported result = converted({.objects = {{"Brick", few_uvs, "", {}, matrix}}, .nodes = {node}});
        expect_brick_at(result, moved(5, 0, 0));
        EXPECT_EQ(result.triangles(), 12U);
    }
}

TEST_F(ThreeDs, ObjectsWithOneNameEachKeepTheirNode) {
    const Exported result =
        converted({.objects = {{"Cylinder00", brick()}, {"Cylinder00", brick().transformed(scaled(2, 2, 2))}},
                   .nodes = {{.object = "Cylinder00"}, {.object = "Cylinder00", .positions = {{.value = {9, 0, 0}}}}}});
    expect_brick_at(result, glm::dmat4(1.0));
    expect_brick_at(result, moved(9, 0, 0) * scaled(2, 2, 2));
}

TEST_F(ThreeDs, RotationKeysTurnOnFromOneAnotherEvenByAWholeTurn) {
    converted(
        {.objects = {{"Brick", brick()}},
         .nodes = {{.object = "Brick", .rotations = {{0, {1, 0, 0}, -half_turn / 2}, {40, {0, 0, 1}, -2 * half_turn}}}},
         .last_frame = 60});
    EXPECT_FLOAT_EQ(open<AnimationSet>("a.3ds.kanim").clip(0).duration(), 2.0F);
    expect_brick_at(posed("a.3ds", "timeline", 1.0), turned(2, 270) * turned(0, 90));
}

TEST_F(ThreeDs, PositionsFollowASplineWithTension) {
    const auto x_at_15 = [](float tension) {
        const File3ds file{
            .objects = {{"Brick", brick()}},
            .nodes = {{.object = "Brick",
                       .positions = {{0}, {10, {1, 0, 0}, 0, tension}, {20, {4, 0, 0}}, {30, {9, 0, 0}}}}}};
        return LoneFile("a.3ds").import(file.bytes()).clips.at(0).tracks.at(0).frames.at(15).translation.x;
    };
    // The keys lie on t², which the spline follows; full tension takes away the slope of 2 at the second key.
    EXPECT_NEAR(x_at_15(0), 2.25, 1e-9);
    EXPECT_NEAR(x_at_15(1), 2.25 - 2.0 / 8, 1e-9);
}

TEST_F(ThreeDs, DamageIsRefusedWithItsCause) {
    const std::string sound = File3ds{.objects = {{"Brick", brick()}}}.bytes();
    EXPECT_THAT(refusal("a.3ds", sound.substr(0, sound.size() / 2)), HasSubstr("cut short"));
    Shape broken = brick();
    broken.faces[0][0] = 99;
    EXPECT_THAT(refusal("a.3ds", File3ds{.objects = {{"Brick", broken}}}.bytes()),
                AllOf(HasSubstr("at offset "), HasSubstr("uses vertex 99")));
    EXPECT_THAT(
        refusal("a.3ds", File3ds{.objects = {{"Brick", brick()}}, .nodes = {{.object = "Brick", .parent = 0}}}.bytes()),
        HasSubstr("cycle"));
    EXPECT_THAT(refusal("a.3ds", File3ds().bytes()), HasSubstr("[no-geometry]"));
}

} // namespace
} // namespace kiln::test
