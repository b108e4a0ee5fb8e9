// Blend shapes, float curves and dual quaternions, from the source to the draw list.

#include "support/characters.hpp"
#include "support/dice.hpp"
#include "support/game.hpp"
#include "support/gltf_file.hpp"

namespace kiln::test {
namespace {

class Deformed : public Game {
protected:
    Animator& start(const FbxFile& file = shaped_arm().file) {
        EXPECT_THAT(convert("a.fbx", file.binary()), Not(HasSubstr("warning:")));
        id = add("a.fbx");
        EXPECT_TRUE(scene.animator(id).bind(load<AnimationSet>("a.fbx.kanim")));
        return scene.animator(id);
    }

    /// The corners of the vertices that are drawn, as a model with no triangles of its own.
    Exported drawn(float seconds = 0) {
        scene.update(seconds);
        Exported all;
        for (const DrawBatch& batch : collect()) {
            std::vector<glm::vec3> positions(batch.mesh.resource->vertex_count());
            std::vector<glm::vec3> normals(positions.size());
            deform_vertices(*batch.mesh.resource, list.deformation(batch, batch.first), {positions, normals});
            for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
                all.corners.push_back(
                    {glm::vec3(list.matrices()[batch.first] * glm::vec4(positions[vertex], 1)), normals[vertex]});
            }
        }
        return all;
    }

    InstanceId id;
};

TEST_F(Deformed, AShapeStartsAsSavedAndPassesThroughItsInBetween) {
    Animator& animator = start();
    EXPECT_THAT(animator.shape_weights(), testing::UnorderedElementsAre(0, 0.5F));
    EXPECT_TRUE(has_bounds(drawn(), {-0.1, -0.2, -0.1}, {0.1, 2, 0.1}));
    for (const auto& [weight, move] : {std::pair(0.25F, glm::dvec3(0, 0, 0.1)),
                                       {0.5F, {0, 0, 0.2}},
                                       {0.75F, {0.25, 0, 0.1}},
                                       {1.5F, {1, 0, -0.2}}}) {
        ASSERT_TRUE(animator.set_shape_weight("Lean", weight));
        EXPECT_TRUE(has_point(drawn(), glm::dvec3(0.1, 2, 0.1) + move)) << weight;
    }
    ASSERT_TRUE(animator.set_shape_weight("Column/Sink", 0.0F));
    ASSERT_TRUE(animator.set_shape_weight("Lean", 1.0F));
    // The sides lean by 0.5 in 2.2, as they do with the saved weight of the other shape.
    EXPECT_TRUE(std::ranges::any_of(drawn().corners, [](const Exported::Corner& corner) {
        return bool(is_near(corner.normal, glm::normalize(glm::dvec3(2.1, -0.5, 0)), 0.03));
    }));
    EXPECT_THAT(animator.set_shape_weight("Grin", 1.0F).error().cause, AllOf(HasSubstr("'Grin'"), HasSubstr("'Lean'")));
}

TEST_F(Deformed, ShapesComeBeforeTheSkinAndCurvesLeaveTheJointsAlone) {
    Animator& animator = start();
    ASSERT_TRUE(animator.play("Bend", {.speed = 0, .start = 1}));
    ASSERT_TRUE(animator.play("Talk", {.layer = 1}));
    EXPECT_TRUE(has_point(drawn(0.75F), {-1, 1.35, 0.2}));
    EXPECT_NEAR(animator.property("glow").value(), 3, 0.002);
    ASSERT_TRUE(animator.set_layer_weight(1, 0.25F));
    scene.update(0);
    EXPECT_NEAR(animator.property("glow", "Column").value(), 1.5, 0.002);
    ASSERT_TRUE(animator.set_layer_weight(1, 1));
    EXPECT_THAT(drawn(0.04F).corners, Not(IsEmpty()));
    EXPECT_THAT(drawn(0.02F).corners, IsEmpty());
    animator.stop(0, 1);
    EXPECT_TRUE(has_point(drawn(), Arm::tip(90)));
    EXPECT_EQ(animator.property("glow"), 1);
}

TEST_F(Deformed, BoundsHoldEveryVertexAtAnyWeightsInAnyPose) {
    Animator& animator = start();
    Dice dice;
    for (int round = 0; round < 200; ++round) {
        const double reach = round % 2 == 0 ? 0 : 3;
        for (const std::size_t shape : {0U, 1U}) {
            animator.set_shape_weight(shape, static_cast<float>(dice.between(-reach, 1 + reach)));
        }
        ASSERT_TRUE(animator.play("Bend", {.start = static_cast<float>(dice.between(0, 1))}));
        const Exported all = drawn();
        const Box box = scene.bounds(id).value();
        ASSERT_TRUE(glm::all(glm::lessThan(glm::dvec3(box.min), all.low() + 1e-5)) &&
                    glm::all(glm::greaterThan(glm::dvec3(box.max), all.high() - 1e-5)))
            << round;
    }
}

TEST_F(Deformed, TheToolsKnowShapesAndCurves) {
    start();
    EXPECT_TRUE(has_point(posed("a.fbx", "Talk", 0.75), {0.35, 2, 0.2}));
    EXPECT_THAT(kiln({"inspect", "out/a.fbx.kmodel"}).out, AllOf(HasSubstr("Lean"), HasSubstr("Sink")));
    EXPECT_THAT(kiln({"inspect", "out/a.fbx.kanim"}).out, AllOf(HasSubstr("glow"), HasSubstr("visibility")));

    ASSERT_EQ(kiln({"export", "out/a.fbx.kmodel", "-o", "again.glb"}).status, 0);
    EXPECT_EQ(GltfFile::parse(read("again.glb")).json["meshes"][0]["primitives"][0]["targets"].size(), 3U);
    convert("again.glb", read("again.glb"));
    EXPECT_TRUE(has_bounds(posed("again.glb", "Talk", 0.75), {-0.1, -0.2, -0.1}, {0.35, 2, 0.2}));

    build();
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);
    std::filesystem::copy(path("out"), path("before"), std::filesystem::copy_options::recursive);
    write("art/a.fbx", replaced(shaped_arm().file.ascii(), "0.5,0,0", "0.4,0,0"));
    EXPECT_THAT(kiln({"verify", "out", "--source", "art"}).err, HasSubstr("[source-mismatch]"));
    build();
    EXPECT_THAT(kiln({"diff", "before", "out"}).out, HasSubstr("a.fbx"));
}

TEST_F(Deformed, BlendersVertexGroupScalesAShape) {
    FbxFile file;
    file.root()["FBXHeaderExtension"]["Creator"].values = {"Blender (stable FBX IO) - 4.4.0"};
    const FbxFile::Id channel = add_blend_shape(file, file.add_mesh("Cube", cube()), cube(), "Up", {100},
                                                [](const glm::dvec3&, double) { return glm::dvec3(0, 1, 0); });
    file.record(channel)["FullWeights"].values = {std::vector(cube().positions.size(), 25.0)};
    file.set(channel, "DeformPercent", 100.0);
    convert("a.fbx", file.binary());
    EXPECT_TRUE(has_bounds(exported("a.fbx"), {0, 0.25, 0}, {1, 1.25, 1}));
}

TEST_F(Deformed, ALongTakeOfCurvesAloneIsAClipWithinItsTolerance) {
    FbxFile file;
    const FbxFile::Id channel = add_blend_shape(file, file.add_mesh("Cube", cube()), cube(), "Up", {100},
                                                [](const glm::dvec3& at, double) { return glm::dvec3(0, at.y, 0); });
    std::vector<FbxFile::Key> keys;
    for (int frame = 0; frame <= 600; ++frame) {
        keys.push_back({frame / 30.0, static_cast<float>(50 - 50 * std::cos(frame / 150.0))});
    }
    file.animate(file.add_take("Swell", 0, 20), channel, "DeformPercent", -1, keys);
    Animator& animator = start(file);
    EXPECT_LT(animator.find("Swell")->curves.values.size(), 100U);
    ASSERT_TRUE(animator.play("Swell"));
    for (const FbxFile::Key& key : keys) {
        animator.seek(static_cast<float>(key.seconds));
        scene.update(0);
        ASSERT_NEAR(animator.shape_weights()[0], key.value / 100, 0.00051) << key.seconds;
    }
}

TEST_F(Deformed, ATakeThatOnlySetsShapesToZeroIsAClip) {
    FbxFile file;
    const FbxFile::Id channel = add_blend_shape(file, file.add_mesh("Cube", cube()), cube(), "Up", {100},
                                                [](const glm::dvec3& at, double) { return glm::dvec3(0, at.y, 0); });
    file.animate(file.add_take("Neutral", 0, 1), channel, "DeformPercent", -1, {{0, 0}, {1, 0}});
    EXPECT_EQ(start(file).find("Neutral").value().curves.tracks.size(), 1U);
}

TEST_F(Deformed, LodsKeepWhatOnlyAShapeShows) {
    FbxFile file;
    const Shape ball = art::sphere(1, 24, 48);
    const glm::dvec3 spot = *std::ranges::max_element(ball.positions, {}, [](const glm::dvec3& at) { return at.x; });
    add_blend_shape(file, file.add_mesh("Ball", ball), ball, "Spike", {100}, [&](const glm::dvec3& at, double) {
        return glm::dvec3(glm::distance(at, spot) < 1e-6 ? 1 : 0, 0, 0);
    });
    convert("a.fbx", file.binary());
    const Mesh cooked = mesh("a.fbx");
    EXPECT_LT(cooked.morph_targets().deltas.size(), cooked.vertex_count() / 20);
    ASSERT_GT(cooked.lod_count(), 3U);
    for (std::size_t lod = 0; lod < cooked.lod_count(); ++lod) {
        std::vector<glm::vec3> positions(cooked.vertex_count());
        deform_vertices(cooked, {{}, std::array{1.0F}}, {positions});
        float tip = 0;
        for (std::uint32_t corner = 0; corner < cooked.lod(lod).ranges[0].count; ++corner) {
            tip = std::max(tip, positions[cooked.index(cooked.lod(lod).ranges[0].first + corner)].x);
        }
        EXPECT_NEAR(tip, spot.x + 1, cooked.lod(lod).error + 1e-3) << lod;
    }
}

TEST_F(Deformed, DualQuaternionsKeepTheThicknessOfAJointThatTwistsAndGrows) {
    for (const auto& [type, share] : {std::pair("Linear", 0.0), {"DualQuaternion", 1.0}, {"Blend", 0.25}}) {
        Arm arm(false);
        const Shape ring = art::box({-1, 1, -1}, {1, 1.5, 1});
        std::vector<std::int32_t> all(ring.positions.size());
        std::iota(all.begin(), all.end(), 0);
        const FbxFile::Id skin = arm.file.add_skin(FbxFile::geometry_of(arm.file.add_mesh("Ring", ring)));
        arm.file.record(skin).add("SkinningType", {type});
        if (share == 0.25) {
            arm.file.record(skin).add("Indexes", {all});
            arm.file.record(skin).add("BlendWeights", {std::vector(all.size(), share)});
        }
        arm.file.add_cluster(skin, arm.upper, all, std::vector(all.size(), 0.5), moved(0, 0, 0));
        arm.file.add_cluster(skin, arm.lower, all, std::vector(all.size(), 0.5), moved(0, 1, 0));
        const FbxFile::Id twist = arm.file.add_take("Twist", 0, 1);
        arm.file.animate(twist, arm.lower, "Lcl Rotation", 1, {{0, 0}, {1, 120}});
        for (const int axis : {0, 1, 2}) {
            arm.file.animate(twist, arm.upper, "Lcl Scaling", axis, {{0, 1}, {1, 2}});
        }
        convert("a.fbx", arm.file.binary());
        // Linear skinning shrinks it by the cosine of half the twist.
        const double width = 2 * glm::mix(0.5, 1.0, share);
        EXPECT_TRUE(has_point(posed("a.fbx", "Twist", 1), turned(1, 60) * glm::dvec4(width, 3, width, 1), 0.01))
            << type;
    }
}

} // namespace
} // namespace kiln::test
