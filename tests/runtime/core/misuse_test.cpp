// Ids from elsewhere, spans that are too short, and meshes that fail to load.

#include "kiln/assertions.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "kiln/skinning.hpp"
#include "kiln/world.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

class Misuse : public Game {
protected:
    Misuse() {
        write("art/arm.fbx", Arm().file.binary());
        build();
    }
    ~Misuse() override { set_assertion_handler(nullptr); }
};

TEST_F(Misuse, ARefOrAHandleOfAnotherCacheIsAnError) {
    ResourceCache other(mounts);
    const Handle<Model> own = load<Model>("cube.obj.kmodel");
    const Handle<Model> foreign = other.load<Model>("arm.fbx.kmodel").value();
    EXPECT_FALSE(cache.owns(foreign.ref()));
    EXPECT_FALSE(cache.load(foreign.ref()));
    EXPECT_FALSE(cache.find(foreign.ref()));
    EXPECT_FALSE(cache.load_mesh(foreign, 0));
    EXPECT_FALSE(cache.ref<Mesh>(foreign, "cube.obj.0.kmesh"));
    EXPECT_FALSE(scene.add(foreign));
    EXPECT_FALSE(scene.add(other.load_mesh(foreign, 0).value(), {}));
    EXPECT_EQ(scene.size(), 0U);
    EXPECT_FALSE(scene.animator(add("arm.fbx")).bind(other.load<AnimationSet>("arm.fbx.kanim").value()));
    EXPECT_EQ(cache.load_mesh(own, 1).error().code, ErrorCode::OutOfRange);
}

TEST_F(Misuse, AnIdOfAnotherSceneIsStale) {
    const InstanceId own = scene.add_group();
    const InstanceId foreign = Scene(cache).add_group();
    ASSERT_EQ(own.index, foreign.index);
    EXPECT_FALSE(scene.remove(foreign));
    EXPECT_EQ(scene.set_parent(own, foreign).error().code, ErrorCode::Stale);
    EXPECT_TRUE(scene.contains(own));
}

TEST_F(Misuse, AShortSpanGoesToTheHandlerAndNothingIsWritten) {
    static Words failed;
    set_assertion_handler([](const FailedAssertion& failure) { failed.emplace_back(failure.function); });
    const Handle<Model> arm = load<Model>("arm.fbx.kmodel");
    const Handle<AnimationSet> set = load<AnimationSet>("arm.fbx.kanim");
    std::vector<float> scratch(sample_scratch_size(set->joint_count()));
    std::vector<Transform> pose(set->joint_count(), {.scale = glm::vec3(7)});
    std::vector<glm::mat4> matrices(arm->node_count());
    std::vector<glm::vec3> positions(1);
    const std::span short_pose = std::span(pose).first(1);
    const std::span short_matrices = std::span(matrices).first(1);

    sample_clip(set->clip(0), 0, scratch, short_pose);
    sample_clip(set->clip(0), 0, std::span(scratch).first(1), pose);
    blend_pose(pose, short_pose, 1);
    blend_pose(pose, pose, 1, std::span(scratch).first(1));
    add_pose(pose, pose, short_pose);
    apply_pose(bind(*arm, *set).value(), arm->rest_pose(), short_pose);
    model_matrices(arm->parents(), arm->rest_pose(), short_matrices);
    EXPECT_TRUE(pose_bounds(arm->joint_bounds(), short_matrices).empty());
    bone_matrices(arm->skin(0), matrices, short_matrices);
    bone_matrices(arm->skin(0), short_matrices, matrices);
    skin_vertices(*cache.load_mesh(arm, 0).value(), short_matrices, {.positions = positions});

    EXPECT_THAT(failed,
                ElementsAre("sample_clip", "sample_clip", "blend_pose", "blend_pose", "add_pose", "apply_pose",
                            "model_matrices", "pose_bounds", "bone_matrices", "bone_matrices", "skin_vertices"));
    EXPECT_EQ(pose[0].scale, glm::vec3(7));
    set_assertion_handler(nullptr);
    EXPECT_DEATH(blend_pose(pose, short_pose, 1), "blend_pose was called wrongly");
}

TEST_F(Misuse, AMeshThatFailsToLoadIsHitAsItsBoxAndReported) {
    std::filesystem::remove(path("out/cube.obj.0.kmesh"));
    World world(cache);
    const InstanceId id = world.scene().add(load<Model>("cube.obj.kmodel"));
    const std::optional<Hit> hit = world.raycast({{0.3F, 5, 0.6F}, {0, -1, 0}});
    ASSERT_TRUE(hit && hit->instance == id && hit->is_bounding_box);
    EXPECT_NEAR(hit->distance, 4, 1e-3);
    EXPECT_NEAR(world.sweep(Box{{3, 0, 0}, {4, 1, 1}}, {-5, 0, 0}).value().distance, 2, 1e-3);
    ASSERT_EQ(world.collision_errors().size(), 1U);
    EXPECT_THAT(world.collision_errors()[0].file, HasSubstr("cube.obj.0.kmesh"));
}

} // namespace
} // namespace kiln::test
