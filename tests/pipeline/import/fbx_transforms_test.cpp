#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class FbxTransforms : public Workspace {
protected:
    /// Every corner of the unit cube must be where `matrix` puts it.
    static void expect_cube_at(const Exported& result, const glm::dmat4& matrix) {
        for (const glm::dvec3& corner : cube().positions) {
            ASSERT_TRUE(has_point(result, matrix * glm::dvec4(corner, 1.0)));
        }
    }

    Exported at_rest() const {
        convert("a.fbx", file.binary());
        return exported("a.fbx");
    }

    static glm::dmat4 xyz(double x, double y, double z) { return turned(2, z) * turned(1, y) * turned(0, x); }

    FbxFile file;
};

TEST_F(FbxTransforms, PivotsOffsetsAndPreAndPostRotationFoldIntoOneNode) {
    const FbxFile::Id node = file.add_mesh("Cube", cube());
    file.set(node, "Lcl Translation", 1, 2, 3);
    file.set(node, "RotationOffset", 0.1, 0.2, 0.3);
    file.set(node, "RotationPivot", -1, 0.5, 0);
    file.set(node, "PreRotation", 10, 20, 30);
    file.set(node, "Lcl Rotation", 40, -50, 60);
    file.set(node, "PostRotation", -15, 25, 35);
    file.set(node, "ScalingOffset", 0.3, 0, -0.2);
    file.set(node, "ScalingPivot", 0.5, 1, 2);
    file.set(node, "Lcl Scaling", 2, -1, 0.5);
    const auto chain = [](const glm::dmat4& turn) {
        return moved(1, 2, 3) * moved(0.1, 0.2, 0.3) * moved(-1, 0.5, 0) * turn * moved(1, -0.5, 0) *
               moved(0.3, 0, -0.2) * moved(0.5, 1, 2) * scaled(2, -1, 0.5) * moved(-0.5, -1, -2);
    };
    expect_cube_at(at_rest(), chain(xyz(10, 20, 30) * xyz(40, -50, 60) * glm::inverse(xyz(-15, 25, 35))));
    EXPECT_EQ(model("a.fbx").node_count(), 1U);

    file.set(node, "RotationActive", 0);
    file.set(node, "RotationOrder", 5);
    expect_cube_at(at_rest(), chain(xyz(40, -50, 60)));
}

TEST_F(FbxTransforms, EachRotationOrderTurnsItsFirstAxisFirst) {
    const FbxFile::Id node = file.add_mesh("Cube", cube());
    file.set(node, "Lcl Rotation", 20, 45, 70);
    int number = 0;
    for (const std::string order : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
        file.set(node, "RotationOrder", number++);
        glm::dmat4 expected(1.0);
        for (const char axis : order) {
            expected = turned(axis - 'X', 20 + 25 * (axis - 'X')) * expected;
        }
        expect_cube_at(at_rest(), expected);
    }
}

TEST_F(FbxTransforms, AGeometricTransformMovesOneInstanceAndNoChild) {
    const FbxFile::Id parent = file.add_mesh("Parent", cube());
    file.connect(FbxFile::geometry_of(parent), file.add_node("Child", parent, "Mesh"));
    file.set(parent, "GeometricTranslation", 5, 0, 0);
    file.set(parent, "GeometricRotation", 0, 30, 0);
    file.set(parent, "GeometricScaling", 1, -2, 1);
    const Exported result = at_rest();
    expect_cube_at(result, moved(5, 0, 0) * turned(1, 30) * scaled(1, -2, 1));
    expect_cube_at(result, glm::dmat4(1.0));
    EXPECT_NEAR(result.volume(), 3.0, 1e-3);
}

TEST_F(FbxTransforms, TheThreeInheritanceModesHoldAtRestAndInClips) {
    const FbxFile::Id parent = file.add_node("Parent");
    const FbxFile::Id child = file.add_mesh("Child", cube(), parent);
    file.set(parent, "Lcl Rotation", 0, 20, 0);
    file.set(parent, "Lcl Scaling", 2, 1, 1);
    file.set(child, "Lcl Translation", 1, 1, 0);
    file.set(child, "Lcl Rotation", 0, 0, 45);
    file.animate(file.add_take("Grow", 0, 1), parent, "Lcl Scaling", 1, {{0, 1}, {1, 3}});
    for (int mode = 0; mode < 3; ++mode) {
        file.set(child, "InheritType", mode);
        const auto expected = [mode](double height) {
            const glm::dmat4 scale = scaled(2, height, 1);
            return turned(1, 20) * moved(2, height, 0) *
                   (mode == 0   ? turned(2, 45) * scale
                    : mode == 1 ? scale * turned(2, 45)
                                : turned(2, 45));
        };
        expect_cube_at(at_rest(), expected(1));
        expect_cube_at(posed("a.fbx", "Grow", 0.5), expected(2));
        EXPECT_EQ(model("a.fbx").node_count(), mode == 1 ? 2U : 3U);
    }
}

TEST_F(FbxTransforms, AnEvenScaleThatIsNotInheritedNeedsNoHelper) {
    const FbxFile::Id parent = file.add_node("Parent");
    const FbxFile::Id child = file.add_mesh("Child", cube(), parent);
    file.set(parent, "Lcl Scaling", 4, 4, 4);
    file.set(child, "Lcl Rotation", 0, 0, 45);
    file.set(child, "InheritType", 2);
    expect_cube_at(at_rest(), turned(2, 45));
    EXPECT_THAT(node_names(model("a.fbx")), ElementsAre("Parent", "Child"));
}

TEST_F(FbxTransforms, ASetWithHelpersPosesAModelThatNeededNone) {
    const FbxFile::Id parent = file.add_node("Parent");
    const FbxFile::Id child = file.add_mesh("Child", cube(), parent);
    file.set(child, "Lcl Translation", 0, 1, 0);
    file.set(child, "Lcl Rotation", 0, 0, 90);
    file.set(child, "InheritType", 2);
    convert("model.fbx", file.binary());
    file.animate(file.add_take("Stretch", 0, 1), parent, "Lcl Scaling", 1, {{0, 1}, {1, 3}});
    convert("clips.fbx", file.binary());
    ASSERT_EQ(model("model.fbx").node_count(), 2U);
    expect_cube_at(exported("model.fbx", {"--anim", "out/clips.fbx.kanim", "--time", "1"}),
                   moved(0, 3, 0) * turned(2, 90));
}

TEST_F(FbxTransforms, ASecondSkinCountsAndALostJointIsNamed) {
    const FbxFile::Id geometry = FbxFile::geometry_of(file.add_mesh("Quad", art::quad()));
    file.add_cluster(file.add_skin(geometry), 999999, {0}, {1}, moved(0, 0, 0));
    file.add_cluster(file.add_skin(geometry), file.add_node("Bone"), {2}, {1}, moved(0, 0, -4));
    EXPECT_THAT(convert("a.fbx", file.binary()), HasSubstr("a joint that the file lacks"));
    EXPECT_TRUE(has_point(exported("a.fbx"), {1, 1, 4}));
}

TEST_F(FbxTransforms, AxesAndUnitsFollowTheGlobalSettings) {
    file.set(file.add_mesh("Cube", cube()), "Lcl Translation", 1, 2, 3);
    file.set_global("UnitScaleFactor", 2.54);
    file.set_global("UpAxis", 2);
    file.set_global("FrontAxis", 1);
    file.set_global("FrontAxisSign", -1);
    EXPECT_TRUE(has_bounds(at_rest(), glm::dvec3(1, 3, -3) * 0.0254, glm::dvec3(2, 4, -2) * 0.0254, 1e-5));

    // A left-handed file.
    file.set_global("FrontAxisSign", 1);
    EXPECT_TRUE(has_bounds(at_rest(), glm::dvec3(1, 3, 2) * 0.0254, glm::dvec3(2, 4, 3) * 0.0254, 1e-5));
    EXPECT_GT(at_rest().volume(), 0.0);
}

TEST_F(FbxTransforms, ATemplateGivesWhatANodeLeavesOut) {
    art::FbxRecord& defaults =
        file.root()["Definitions"].add("ObjectType", {"Model"}).add("PropertyTemplate", {"FbxNode"});
    FbxFile::set_property(defaults, "Lcl Scaling", {3.0, 3.0, 3.0});
    FbxFile::set_property(defaults, "Lcl Translation", {9.0, 9.0, 9.0});
    file.set(file.add_mesh("Cube", cube()), "Lcl Translation", 1, 0, 0);
    expect_cube_at(at_rest(), moved(1, 0, 0) * scaled(3, 3, 3));
}

TEST_F(FbxTransforms, DoubledJointNamesGetASuffixAndEachKeepsItsOwnKeys) {
    Arm arm;
    arm.file.animate(arm.bend, arm.file.add_mesh("Lower", cube()), "Lcl Translation", 0, {{0, 5}, {1, 7}});
    convert("arm.fbx", arm.file.binary());
    EXPECT_THAT(node_names(model("arm.fbx")), ElementsAre("Upper", "Lower", "Column", "Lower_2"));
    const Exported result = posed("arm.fbx", "Bend", 1);
    EXPECT_TRUE(has_point(result, Arm::tip(90)));
    expect_cube_at(result, moved(7, 0, 0));
}

TEST_F(FbxTransforms, BindMatricesComeFromTheFileAndLooseVerticesFollowTheirNode) {
    const FbxFile::Id bone = file.add_node("Bone", FbxFile::scene_root, "LimbNode");
    const FbxFile::Id mesh = file.add_mesh("Quad", art::quad());
    file.set(bone, "Lcl Translation", 0, 0, 5);
    file.set(mesh, "Lcl Translation", 10, 0, 0);
    file.set(mesh, "GeometricScaling", 2, 2, 2);
    // Half a weight is all that these two have, and 9 is a vertex that was deleted.
    file.add_cluster(file.add_skin(FbxFile::geometry_of(mesh)), bone, {2, 3, 9}, {0.5, 0.5, 1}, moved(0, 0, 1),
                     moved(10, 0, 0));
    const Exported result = at_rest();
    EXPECT_TRUE(has_point(result, {12, 0, 0}));
    EXPECT_TRUE(has_point(result, {12, 2, 4}));
}

} // namespace
} // namespace kiln::test
