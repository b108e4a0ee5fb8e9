#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Preparing = Workspace;

TEST_F(Preparing, UnitsAndAxesReachEveryVertexTransformAndClipAndAddNoRoot) {
    convert("arm.fbx", Arm().file.binary(), {"--scale", "0.5", "--up", "z"});
    const Model arm = model("arm.fbx");
    EXPECT_THAT(node_names(arm), ElementsAre("Upper", "Lower", "Column"));
    EXPECT_TRUE(is_near(arm.rest_pose()[1].translation, {0, 0, -0.5}));
    EXPECT_TRUE(is_near(arm.rest_pose()[0].scale, {1, 1, 1}, 0.0));
    const glm::dvec3 tip = Arm::tip(45) / 2.0;
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", 0.5), {tip.x, tip.z, -tip.y}));
}

TEST_F(Preparing, EachUpAxisEndsUpwardsWithItsFrontsOutside) {
    for (const auto& [up, top] : {std::pair("x", 1), {"y", 2}, {"z", 3}, {"-x", 4}, {"-y", 5}, {"-z", 6}}) {
        convert("box.obj", obj(art::box({-4, -5, -6}, {1, 2, 3})), {fmt::format("--up={}", up)});
        EXPECT_EQ(exported("box.obj").high().y, top);
        EXPECT_NEAR(exported("box.obj").volume(), 5 * 7 * 9, 1e-6);
    }
}

TEST_F(Preparing, InstancesShareOneMeshAndMirroredOnesKeepTheirFronts) {
    FbxFile file;
    const FbxFile::Id first = file.add_mesh("Left", cube());
    const FbxFile::Id second = file.add_node("Right", FbxFile::scene_root, "Mesh");
    file.connect(FbxFile::geometry_of(first), second);
    file.set(second, "Lcl Scaling", -2, 1, 1);
    convert("pair.fbx", file.binary());
    const Exported pair = exported("pair.fbx");
    EXPECT_EQ(model("pair.fbx").mesh_count(), 1U);
    EXPECT_TRUE(has_bounds(pair, {-2, 0, 0}, {1, 1, 1}));
    EXPECT_NEAR(pair.volume(), 3, 1e-4);
    for (std::size_t corner = 0; corner < pair.corners.size(); corner += 3) {
        const auto edge = [&](std::size_t to) {
            return pair.corners[corner + to].position - pair.corners[corner].position;
        };
        EXPECT_TRUE(is_near(pair.corners[corner].normal, glm::normalize(glm::cross(edge(1), edge(2)))));
    }
}

TEST_F(Preparing, ASkinUnderAMirrorKeepsItsFronts) {
    Arm arm;
    arm.file.set(arm.upper, "Lcl Scaling", 1, 1, -1);
    convert("arm.fbx", arm.file.binary());
    EXPECT_NEAR(exported("arm.fbx").volume(), 0.08, 1e-4);
}

TEST_F(Preparing, ASkinnedMeshIgnoresItsNode) {
    Arm arm;
    arm.file.set(arm.mesh, "Lcl Translation", 7, 0, 0);
    convert("arm.fbx", arm.file.binary());
    EXPECT_TRUE(has_bounds(exported("arm.fbx"), {-0.1, 0, -0.1}, {0.1, 2, 0.1}));
}

TEST_F(Preparing, FarGeometryIsRecentredAndKeepsItsOrigin) {
    FbxFile file;
    const FbxFile::Id group = file.add_node("Site");
    file.add_mesh("Plate", art::box({4e6 + 0.25, 100, -3e6}, {4e6 + 1.25, 100.004, -3e6 + 1}), group);
    file.set(file.add_mesh("Post", cube(), group), "Lcl Translation", 4e6 + 4, 100, -3e6);
    convert("site.fbx", file.binary());
    const Model site = model("site.fbx");
    EXPECT_TRUE(is_near(site.origin(), {4e6, 100, -3e6}, 5));
    for (const Transform& transform : site.rest_pose()) {
        EXPECT_LT(glm::length(transform.translation), 5);
    }
    EXPECT_TRUE(has_point(exported("site.fbx"), {4e6 + 1.25, 100.004, -3e6 + 1}, 1e-4));
}

TEST_F(Preparing, NearGeometryKeepsItsPivot) {
    convert("cube.obj", obj(cube().transformed(moved(500, 0, 0))));
    EXPECT_EQ(model("cube.obj").origin(), glm::dvec3(0.0));
    EXPECT_EQ(model("cube.obj").rest_pose()[0].translation, glm::vec3(0.0F));
}

TEST_F(Preparing, DroppedNodesTakeTheirChildrenButNotASkinsJoints) {
    Arm arm;
    arm.file.add_mesh("Child", cube(), arm.file.add_mesh("helper_box", cube()));
    convert("arm.fbx", arm.file.binary(), {"--drop-nodes", "HELPER_*", "--drop-nodes", "Lower"});
    EXPECT_THAT(node_names(model("arm.fbx")), ElementsAre("Upper", "Lower", "Column"));
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", 1), Arm::tip(90)));
}

TEST_F(Preparing, MergingJoinsWhatNeverMovesAndChangesNoPicture) {
    Arm arm;
    arm.file.add_mesh("Held", cube(), arm.lower);
    const FbxFile::Id table = arm.file.add_mesh("Table", cube());
    const FbxFile::Id vase = arm.file.add_mesh("Vase", art::sphere(1, 6, 8), table);
    arm.file.add_material(table, "wood", {1, 0, 0});
    arm.file.add_material(vase, "clay", {0, 1, 0});
    arm.file.set(table, "Lcl Translation", 3, 0, 0);
    arm.file.set(vase, "Lcl Scaling", 1, -2, 1);
    convert("apart.fbx", arm.file.binary());
    convert("merged.fbx", arm.file.binary(), {"--merge"});
    EXPECT_EQ(model("apart.fbx").lod(0).parts.size(), 4U);
    EXPECT_EQ(model("merged.fbx").lod(0).parts.size(), 3U);
    const Exported apart = posed("apart.fbx", "Bend", 1);
    const Exported merged = posed("merged.fbx", "Bend", 1);
    EXPECT_TRUE(has_bounds(merged, apart.low(), apart.high()));
    EXPECT_NEAR(merged.volume(), apart.volume(), 1e-2);
    EXPECT_THAT(merged.materials, testing::UnorderedElementsAreArray(apart.materials));
}

} // namespace
} // namespace kiln::test
