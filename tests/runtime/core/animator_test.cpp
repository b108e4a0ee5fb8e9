#include "kernels.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "support/dice.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

/// A clip of one second, with no mesh, in which one property of `Upper` or `Lower` goes steadily from `from` to `to`.
std::string clip_file(const std::string& take, const std::string& joint, const std::string& property, int axis,
                      float from, float to, const std::string& prefix = "") {
    FbxFile file;
    const FbxFile::Id upper = file.add_node(prefix + "Upper", FbxFile::scene_root, "LimbNode");
    const FbxFile::Id lower = file.add_node(prefix + "Lower", upper, "LimbNode");
    file.set(lower, "Lcl Translation", 0, 1, 0);
    std::vector<FbxFile::Key> keys;
    for (int frame = 0; frame <= 30; ++frame) {
        keys.push_back({frame / 30.0, from + (to - from) * static_cast<float>(frame) / 30});
    }
    file.animate(file.add_take(take, 0, 1), joint == "Upper" ? upper : lower, property, axis, keys);
    return file.binary();
}

class Playing : public Game {
protected:
    Playing() {
        write("art/arm.fbx", Arm().file.binary());
        write("art/clips/Lean.fbx", clip_file("mixamo.com", "Upper", "Lcl Rotation", 2, 0, 40, "mixamorig:"));
        write("art/clips/Held.fbx", clip_file("Bend", "Lower", "Lcl Rotation", 2, 20, 20));
        write("art/clips/Walk.fbx", clip_file("Take 001", "Upper", "Lcl Translation", 2, 0, 2));
    }

    void start(const std::string& rules = "") {
        write("art/kiln.toml", "tolerance = 0.00001\n" + rules);
        build();
        arm = add("arm.fbx");
        for (const char* set : {"clips/Held", "clips/Lean", "clips/Walk", "arm"}) {
            ASSERT_TRUE(animator().bind(load<AnimationSet>(std::string(set) + ".fbx.kanim")));
        }
    }

    Animator& animator() { return scene.animator(arm); }

    /// Of the joint about Z, in its parent, after that step.
    double degrees(float seconds, std::size_t joint = 1) {
        scene.update(seconds);
        const glm::quat turn = animator().pose()[joint].rotation;
        return std::round(glm::degrees(2 * std::atan(turn.z / turn.w)) * 10) / 10;
    }

    std::string events(float seconds) {
        scene.update(seconds);
        std::string names;
        for (const PassedEvent& event : animator().events()) {
            EXPECT_TRUE(animator().play("Bend", {.speed = 0, .layer = 9}));
            names += event.name;
        }
        return names;
    }

    InstanceId arm;
};

TEST_F(Playing, AClipPlaysLoopsPausesSeeksAndRunsBackwards) {
    start();
    ASSERT_TRUE(animator().play("Bend"));
    EXPECT_THAT((std::array{degrees(0.5F), degrees(2)}), ElementsAre(45, 90));
    ASSERT_TRUE(animator().play("Bend", {.resume = true}));
    EXPECT_TRUE(animator().playback()->finished);
    ASSERT_TRUE(animator().play("Bend", {.loop = true, .speed = 2}));
    EXPECT_EQ(degrees(0.6F), 18);
    animator().set_paused(true);
    ASSERT_TRUE(animator().play("Bend", {.loop = true, .resume = true}));
    EXPECT_EQ(degrees(0.3F), 18);
    animator().seek(0.1F);
    animator().set_paused(false);
    animator().set_speed(-1);
    EXPECT_EQ(degrees(0.2F), 81);
    ASSERT_TRUE(animator().play("Bend", {.speed = -1}));
    EXPECT_THAT((std::array{degrees(0), degrees(0.4F), degrees(9)}), ElementsAre(90, 54, 0));
}

TEST_F(Playing, ClipsOfOneNameAndLoneClipsCanAllBeReached) {
    start();
    ASSERT_TRUE(animator().play("Held/Bend"));
    EXPECT_EQ(degrees(1), 20);
    EXPECT_EQ(animator().playback()->set, "Held");
    EXPECT_EQ(animator().find("Walk")->name, "Take 001");
    ASSERT_TRUE(animator().play("Lean"));
    EXPECT_THAT((std::array{degrees(0.5F, 0), degrees(0)}), ElementsAre(20, 0));
    EXPECT_THAT(animator().play("Jump").error().cause,
                AllOf(HasSubstr("no clip 'Jump'"), HasSubstr("Lean has 'mixamo.com'")));
    EXPECT_TRUE(animator().unbind(load<AnimationSet>("clips/Lean.fbx.kanim")));
    EXPECT_EQ(degrees(0, 0), 0);
}

TEST_F(Playing, ABindingIsSharedAndOneThatFitsNoJointFails) {
    start();
    BindingCache bindings(cache);
    const Handle<AnimationSet> set = load<AnimationSet>("arm.fbx.kanim");
    const auto first = bindings.get(scene.model(arm), set, Retarget::Off).value();
    EXPECT_EQ(bindings.get(scene.model(arm), set, Retarget::Off).value(), first);
    EXPECT_THAT(scene.animator(add("props/a.obj")).bind(set).error().cause,
                AllOf(HasSubstr("'Upper'"), HasSubstr("a.obj.kmodel ('")));
}

TEST_F(Playing, AFadeGoesFromOneClipToTheNextAndAnInterruptedOneDoesNotJump) {
    start();
    ASSERT_TRUE(animator().play("Held", {.fade = 1}));
    EXPECT_THAT((std::array{degrees(0.5F), degrees(0.5F)}), ElementsAre(10, 20));
    ASSERT_TRUE(animator().play("arm", {.fade = 1, .speed = 0, .start = 1}));
    EXPECT_EQ(degrees(0.5F), 55);
    ASSERT_TRUE(animator().play("Lean", {.fade = 1}));
    EXPECT_THAT((std::array{degrees(0), degrees(1)}), ElementsAre(55, 0));
    animator().stop(1);
    EXPECT_THAT((std::array{degrees(0.5F, 0), degrees(0.5F, 0)}), ElementsAre(20, 0));
}

TEST_F(Playing, AClipThatIsFadingOutCanBeResumed) {
    start();
    ASSERT_TRUE(animator().play("Lean"));
    scene.update(0.25F);
    ASSERT_TRUE(animator().play("Held", {.fade = 0.5F}));
    const double midway = degrees(0.25F, 0);
    ASSERT_TRUE(animator().play("Lean", {.fade = 0.25F, .resume = true}));
    EXPECT_THAT((std::array{midway, degrees(0, 0), degrees(0.25F, 0)}), ElementsAre(10, 10, 30));
}

TEST_F(Playing, ALaterRuleCanLeaveTheTravelInAndOneThatFitsNoClipIsWarnedOf) {
    write("art/kiln.toml",
          "[[rule]]\nmatch = '**'\nclips = [{ match = '*', root_motion = 'turn' }]\n[[rule]]\nmatch = "
          "'clips/Walk.fbx'\nclips = [{ match = '*', root_motion = false }, { match = 'Wlak', loop = true }]\n");
    EXPECT_THAT(
        build(),
        HasSubstr("art/clips/Walk.fbx: warning: the entry of 'clips' for 'wlak' matches no clip; it has 'Take 001'"));
    EXPECT_THAT(open<AnimationSet>("clips/Walk.fbx.kanim").clip(0).travel, IsEmpty());
}

TEST_F(Playing, VerifyingGoesByTheSettingsAndNotByWhatTheFilesClaim) {
    build({"--tolerance", "0.05"});
    EXPECT_THAT(kiln({"verify", "out", "--source", "art"}).err, HasSubstr("art/arm.fbx: error: in clip 'Bend'"));
    write("art/kiln.toml", "tolerance = 0.05\n[[rule]]\nmatch = 'arm.fbx'\nclips = [{ match = '*', loop = true }]\n");
    EXPECT_THAT(kiln({"verify", "out", "--source", "art"}).err, HasSubstr("has other frames, events or root motion"));
}

TEST_F(Playing, ALayerMovesOnlyItsJointsAndAnAdditiveOneAdds) {
    start();
    ASSERT_TRUE(animator().play("Lean") && animator().play("Held", {.layer = 1}) &&
                animator().set_layer(1, {.joints = {"Lower"}}));
    EXPECT_THAT((std::array{degrees(1, 0), degrees(0)}), ElementsAre(40, 20));
    ASSERT_TRUE(animator().play("arm", {.layer = 2}) && animator().set_layer(2, {.additive = true}));
    EXPECT_THAT((std::array{degrees(0.5F, 0), degrees(0)}), ElementsAre(40, 65));
    ASSERT_TRUE(animator().set_layer_weight(2, 0.5F));
    EXPECT_EQ(degrees(0), 42.5);
    ASSERT_TRUE(animator().set_layer(1, {.except = {"Lower"}}));
    EXPECT_THAT((std::array{degrees(0, 0), degrees(0)}), ElementsAre(0, 22.5));
    EXPECT_THAT(animator().set_layer(1, {.joints = {"Tail"}}).error().cause, HasSubstr("no joint 'Tail'"));
}

TEST_F(Playing, EachEventFiresOnceARoundWhateverTheSteps) {
    start(
        "[[rule]]\nmatch = 'arm.fbx'\nclips = [{ name = 'Bend', loop = true, events = [{ name = 'c', frame = 30 }, { "
        "name = 'a', frame = 0 }, { name = 'b', frame = 15 }] }]\n");
    ASSERT_TRUE(animator().play("Bend"));
    EXPECT_THAT((Words{events(0.25F), events(0.25F), events(0), events(0.5F), events(2.75F)}),
                ElementsAre("a", "b", "", "c", "abcabcab"));
    for (const float speed : {1.0F, -1.0F}) {
        ASSERT_TRUE(animator().play("Bend", {.speed = speed}));
        Dice dice;
        std::string all;
        for (int step = 0; step < 200; ++step) {
            all += events(static_cast<float>(dice.below(4) == 0 ? 0.5 * dice.below(5) : dice.between(0, 0.3)));
        }
        EXPECT_THAT(all, has_pattern(speed > 0 ? "^(abc){30,}(a|ab)?$" : "^(cba){30,}(c|cb)?$"));
    }
    EXPECT_EQ(events(1e30F).size() / 100, 29U);
    ASSERT_TRUE(animator().play("Bend", {.loop = false}));
    EXPECT_THAT((Words{events(5), events(5)}), ElementsAre("abc", ""));
}

TEST_F(Playing, TravelThatIsTakenOutComesBackAsRootMotion) {
    start(
        "[[rule]]\nmatch = 'clips/*'\nclips = [{ match = 'Walk', rename = 'Stride', loop = true, root_motion = true "
        "}]\n");
    scene.set_transform(arm, {.rotation = glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0))});
    animator().set_moves_instance(true);
    ASSERT_TRUE(animator().play("Stride"));
    for (const float step : {0.3F, 0.9F, 2.3F}) {
        scene.update(step);
        EXPECT_TRUE(is_near(animator().root_motion().translation, {0, 0, 2 * step}, 1e-4));
        EXPECT_TRUE(is_near(animator().pose()[0].translation, {0, 0, 0}, 1e-4));
    }
    EXPECT_TRUE(is_near(scene.transform(arm)->translation, {7, 0, 0}, 1e-4));
}

TEST_F(Playing, ATurnThatIsTakenOutTurnsTheInstance) {
    write("art/clips/Walk.fbx", clip_file("Turn", "Upper", "Lcl Rotation", 1, 0, 90));
    start(
        "[[rule]]\nmatch = 'clips/Walk.fbx'\nclips = [{ match = '*', loop = true, root_motion = 'turn' "
        "}]\n");
    animator().set_moves_instance(true);
    ASSERT_TRUE(animator().play("Turn"));
    scene.update(2);
    EXPECT_TRUE(is_near(scene.transform(arm)->rotation * glm::vec3(1, 0, 0), {-1, 0, 0}, 1e-4));
    scene.update(0.5F);
    EXPECT_TRUE(is_near(animator().pose()[0].rotation * glm::vec3(1, 0, 0), {1, 0, 0}, 1e-4));
}

TEST_F(Playing, ARigOfOtherProportionsKeepsItsBonesAndScalesTheRootsMotion) {
    const auto leg = [](double length, bool moves) {
        FbxFile file;
        const FbxFile::Id hips = file.add_node("Hips", FbxFile::scene_root, "LimbNode");
        const FbxFile::Id foot = file.add_node("Foot", hips, "LimbNode");
        file.set(hips, "Lcl Translation", 0, length, 0);
        file.set(foot, "Lcl Translation", 0, -length, 0);
        file.add_mesh("Shoe", cube(), foot);
        if (moves) {
            file.animate(file.add_take("Hop", 0, 1), hips, "Lcl Translation", 2, {{0, 0}, {1, 1}});
        }
        return file.binary();
    };
    write("art/small.fbx", leg(1, true));
    write("art/large.fbx", leg(3, false));
    build();
    Animator& giant = scene.animator(add("large.fbx"));
    ASSERT_TRUE(giant.bind(load<AnimationSet>("small.fbx.kanim"), {.retarget = Retarget::Rotations}) &&
                giant.play("Hop"));
    scene.update(1);
    EXPECT_TRUE(is_near(giant.matrices()[0][3], {0, 3, 3}, 0.003));
    EXPECT_TRUE(is_near(giant.matrices()[1][3], {0, 0, 3}, 0.003));
}

TEST_F(Playing, WhatIsAttachedFollowsInTheSameFrameAtItsOwnSize) {
    Arm scaled_arm;
    scaled_arm.file.set(scaled_arm.upper, "Lcl Scaling", 100, 100, 100);
    scaled_arm.file.add_node("tag_elbow", scaled_arm.lower);
    write("art/arm.fbx", scaled_arm.file.binary());
    start(
        "[[rule]]\nmatch = 'arm.fbx'\ntolerance = 0.001\ntags = [{ name = 'hand', joint = 'Lower', offset = [0, 0.5, "
        "0], rotation = [0, 0, 90] }]\n");
    const InstanceId sword = add("cube.obj");
    ASSERT_TRUE(scene.attach(sword, arm, "hand") && animator().play("Bend"));
    scene.update(1);
    EXPECT_TRUE(is_near(scene.bounds(sword)->min, {-1.5, 99, 0}, 0.001));
    EXPECT_TRUE(is_near(scene.bounds(sword)->max, {-0.5, 100, 1}, 0.001));
    EXPECT_TRUE(is_near(scene.tag_matrix(arm, "elbow").value()[3], {0, 100, 0}, 0.001));
    EXPECT_THAT(scene.attach(sword, arm, "foot").error().cause, HasSubstr("no tag or node 'foot'"));
}

TEST_F(Playing, TheDrawListHasEachInstancesOwnBones) {
    start();
    add("arm.fbx");
    ASSERT_TRUE(animator().play("Bend"));
    scene.update(1);
    ASSERT_EQ(collect().size(), 1U);
    ASSERT_TRUE(list.batches()[0].skinned);
    for (std::size_t copy = 0; copy < 2; ++copy) {
        const glm::vec3 tip = list.bones()[list.first_bones()[copy] + 1] * glm::vec4(0.1, 2, 0.1, 1);
        EXPECT_TRUE(is_near(tip, Arm::tip(list.instances()[copy] == arm ? 90 : 0), 1e-4));
    }
}

TEST_F(Playing, AReloadedSetPlaysOnFromWhereItWas) {
    start();
    ASSERT_TRUE(animator().play("Lean"));
    scene.update(0.25F);
    write("art/clips/Lean.fbx", clip_file("mixamo.com", "Upper", "Lcl Rotation", 2, 0, 80));
    build();
    cache.reload();
    EXPECT_EQ(degrees(0.25F, 0), 40);
}

TEST_F(Playing, ASetMergesFilesAndNamesLoneClipsByThem) {
    const std::string set =
        "[[set]]\nname = 'all/moves'\nmatch = 'clips/*'\nclips = [{ match = 'Walk', loop = true }]\n";
    start(set);
    const Handle<AnimationSet> moves = load<AnimationSet>("all/moves.kanim");
    ASSERT_EQ(moves->clip_count(), 3U);
    EXPECT_EQ(moves->joint_count(), 2U);
    EXPECT_TRUE(moves->find_clip("Walk")->loop && moves->find_clip("Bend"));
    ASSERT_TRUE(animator().bind(moves) && animator().play("moves/Lean"));
    EXPECT_EQ(degrees(1, 0), 40);
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);

    EXPECT_THAT(rebuild().with("built"), IsEmpty());
    write("art/clips/More.fbx", clip_file("Bend", "Lower", "Lcl Rotation", 0, 0, 10));
    EXPECT_THAT(rebuild().outcome.err,
                HasSubstr("art/clips/More.fbx: error: clips/Held.fbx has a clip named 'Bend' too"));
    write("art/kiln.toml",
          "tolerance = 0.00001\n" + set +
              "only = true\n[[rule]]\nmatch = 'clips/Held.fbx'\nclips = [{ match = 'B*', drop = true }]\n");
    EXPECT_THAT(rebuild().with("built"), ElementsAre("all/moves"));
    EXPECT_THAT(names_in("out/clips"), IsEmpty());
}

TEST_F(Playing, MistakesInTheRulesSayWhatIsThere) {
    for (const auto& [rule, said] :
         {std::pair("tags = [{ name = 'hand', joint = 'Lowre' }]", "did you mean 'Lower'? [no-such-joint]"),
          {"clips = [{ match = '*', events = [{ name = 'late', frame = 31 }] }]", "has the frames 0 to 30"},
          {"[[set]]\nname = '../moves'\nmatch = '*'", "must be a path inside"}}) {
        write("art/kiln.toml", std::string("[[rule]]\nmatch = 'arm.fbx'\n") + rule);
        EXPECT_THAT(rebuild().outcome.err, HasSubstr(said));
    }
}

TEST_F(Playing, VerifyingAgainstTheSourceFindsAMovedVertexOrAnotherClip) {
    build();
    EXPECT_THAT(kiln({"verify", "out", "--source", "art"}).out,
                AllOf(HasSubstr("cube.obj: 0.000 mm at rest\n"), HasSubstr(" mm through 1 clip, in 'Bend'")));
    write("art/cube.obj", obj(cube().transformed(scaled(1, 1.002, 1))));
    Arm other;
    other.file.animate(other.bend, other.lower, "Lcl Translation", 0, {{0, 0}, {1, 0.005F}});
    write("art/arm.fbx", other.file.binary());
    const Outcome outcome = kiln({"verify", "out", "--source", "art"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("art/cube.obj: error: at rest the cooked one is off by 2.000 mm"),
                                   HasSubstr("art/arm.fbx: error: in clip 'Bend'")));
}

/// A ball on a tree of 21 joints that all turn, move and stretch, with up to six of them on a vertex.
class Tangle : public Game, public testing::WithParamInterface<const char*> {
protected:
    Tangle() {
        FbxFile file;
        std::vector<FbxFile::Id> joints;
        while (joints.size() < 21) {
            joints.push_back(file.add_node(fmt::format("J{}", joints.size()),
                                           joints.empty() ? FbxFile::scene_root : joints[dice.below(joints.size())],
                                           "LimbNode"));
        }
        Shape ball = art::sphere(1, 10, 13);
        std::copy(ball.positions.begin(), ball.positions.end(), std::back_inserter(ball.uvs));
        const FbxFile::Id skin = file.add_skin(FbxFile::geometry_of(file.add_mesh("Ball", ball)));
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            std::vector<std::int32_t> positions;
            std::vector<double> weights;
            for (std::size_t position = 0; position < ball.positions.size(); ++position) {
                if ((position + joint) % 21 <= position / 20) {
                    positions.push_back(static_cast<std::int32_t>(position));
                    weights.push_back(dice.between(0.1, 1));
                }
            }
            file.add_cluster(skin, joints[joint], positions, weights, glm::dmat4(1.0));
        }
        for (const char* take : {"One", "Two"}) {
            const FbxFile::Id layer = file.add_take(take, 0, 2);
            for (std::size_t curve = 0; curve < 2 * joints.size(); ++curve) {
                const auto value = [&](double least, double most) {
                    return static_cast<float>(dice.between(least, most));
                };
                const int axis = static_cast<int>(curve % 2);
                file.animate(layer, joints[curve / 2], "Lcl Rotation", axis,
                             {{0, value(-180, 180)}, {2, value(-400, 400)}});
                file.animate(layer, joints[curve / 2], "Lcl Translation", axis, {{0, 0}, {2, value(-0.3, 0.3)}});
                file.animate(layer, joints[curve / 2], "Lcl Scaling", axis, {{0, 1}, {2, value(0.8, 1.2)}});
            }
        }
        write("art/ball.fbx", file.binary());
        build({"--layout", GetParam()});
        ball_id = add("ball.fbx");
        set = load<AnimationSet>("ball.fbx.kanim");
    }

    static std::vector<glm::mat4> bones_of(const Model& model, std::span<const glm::mat4> matrices) {
        std::vector<glm::mat4> bones(model.skin(0).joints.size());
        bone_matrices(model.skin(0), matrices, bones);
        return bones;
    }

    Dice dice;
    InstanceId ball_id;
    Handle<AnimationSet> set;
};

TEST_P(Tangle, TheBoundsHoldEveryVertexOfEveryLodInAnyBlend) {
    Animator& animator = scene.animator(ball_id);
    const Handle<Mesh> skinned = cache.load_mesh(scene.model(ball_id), 0).value();
    ASSERT_TRUE(animator.bind(set));
    for (int step = 0; step < 200; ++step) {
        const auto layer = static_cast<std::size_t>(dice.below(3));
        ASSERT_TRUE(animator.play(dice.below(2) == 0 ? "One" : "Two",
                                  {static_cast<float>(dice.between(0, 2)), true, 1, dice.between(0, 2), layer}));
        ASSERT_TRUE(animator.set_layer(layer, {static_cast<float>(dice.between(0.5, 1)), layer == 2}));
        scene.update(static_cast<float>(dice.between(0, 0.5)));
        DynamicMesh posed = DynamicMesh::copy_of(*skinned, dice.below(skinned->lod_count())).value();
        ASSERT_TRUE(skin_vertices(*skinned, bones_of(*scene.model(ball_id), animator.matrices()), posed));
        const Box box = animator.bounds();
        const Box exact = posed.mesh().bounds();
        ASSERT_TRUE(glm::all(glm::lessThanEqual(box.min, exact.min)) &&
                    glm::all(glm::lessThanEqual(exact.max, box.max)))
            << step;
    }
}

TEST_P(Tangle, TheFastKernelsAgreeWithThePortableOnes) {
    if (&best_kernels() == &portable_kernels) {
        GTEST_SKIP() << "this CPU has no SIMD kernels";
    }
    const Handle<Mesh> skinned = cache.load_mesh(scene.model(ball_id), 0).value();
    const auto numbers_by = [&](const Kernels& kernels, const Clip& clip, float seconds) {
        std::vector<float> scratch(sample_scratch_size(set->joint_count()));
        std::vector<Transform> pose(set->joint_count());
        std::vector<glm::mat4> matrices(pose.size());
        kernels.sample(clip, frames_at(clip, seconds), scratch, pose);
        kernels.model_matrices(set->parents(), pose, matrices);
        std::vector<glm::vec3> positions(skinned->vertex_count());
        std::vector<glm::vec3> normals(positions.size());
        std::vector<glm::vec4> tangents(positions.size());
        kernels.skin(SkinStreams(*skinned), matrices, {positions, normals, tangents}, 0);
        std::vector<float> all;
        for (const auto bytes :
             {std::as_bytes(std::span(pose)), std::as_bytes(std::span(matrices)), std::as_bytes(std::span(positions)),
              std::as_bytes(std::span(normals)), std::as_bytes(std::span(tangents))}) {
            all.insert(all.end(), reinterpret_cast<const float*>(bytes.data()),
                       reinterpret_cast<const float*>(bytes.data() + bytes.size()));
        }
        return all;
    };
    for (int step = 0; step < 40; ++step) {
        const Clip clip = set->clip(step % 2);
        const auto seconds = static_cast<float>(dice.between(-0.1, 2.1));
        ASSERT_THAT(numbers_by(best_kernels(), clip, seconds),
                    testing::Pointwise(testing::FloatNear(5e-4F), numbers_by(portable_kernels, clip, seconds)));
    }
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).err, "");
}

INSTANTIATE_TEST_SUITE_P(Layouts, Tangle, testing::Values("compact", "float"));

} // namespace
} // namespace kiln::test
