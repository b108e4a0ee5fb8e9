// Mixes, blend spaces, and poses that a game changes.

#include "kiln/ik.hpp"
#include "kiln/pose.hpp"
#include "support/dice.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

/// In each clip `Upper` travels along Z, and `Lower` turns steadily about Z, through 80 degrees from one `step` event
/// to the same time in the next round. So clips that are in step have one angle.
class Mixing : public Game {
protected:
    Mixing() {
        Arm arm;
        for (const auto& [name, frames, step, metres] : {std::tuple("Slow", 30, 0, 1.0F), {"Fast", 15, 6, 2.0F}}) {
            const FbxFile::Id take = arm.file.add_take(name, 0, frames / 30.0);
            std::vector<FbxFile::Key> keys;
            for (int frame = 0; frame <= frames; ++frame) {
                keys.push_back({frame / 30.0, static_cast<float>(80.0 * ((frame + frames - step) % frames) / frames)});
            }
            arm.file.animate(take, arm.lower, "Lcl Rotation", 2, keys);
            arm.file.animate(take, arm.upper, "Lcl Translation", 2, {{0, 0}, {frames / 30.0, metres}});
        }
        write("art/arm.fbx", arm.file.binary());
        write("art/kiln.toml", R"(tolerance = 0.00001
            [[rule]]
            match = "arm.fbx"
            clips = [{ match = "Bend", events = [{ name = "breath", frame = 9 }] },
                     { match = "Slow", loop = true, root_motion = true, events = [{ name = "step", frame = 0 }] },
                     { match = "Fast", loop = true, root_motion = true, events = [{ name = "step", frame = 6 }] }])");
        build();
        id = add("arm.fbx");
        EXPECT_TRUE(animator().bind(load<AnimationSet>("arm.fbx.kanim")));
    }

    Animator& animator() { return scene.animator(id); }
    std::array<MixedClip, 2> gaits(float fast) {
        return {{{animator().clip_id("Slow").value(), 1 - fast}, {animator().clip_id("Fast").value(), fast}}};
    }
    double degrees(float seconds) {
        scene.update(seconds);
        const glm::quat turn = animator().pose()[1].rotation;
        return glm::degrees(2 * std::atan(turn.z / turn.w));
    }

    InstanceId id;
};

TEST_F(Mixing, EventsKeepClipsInStepAndRootMotionAndEventsFollowTheWeights) {
    ASSERT_TRUE(animator().play_mix(gaits(0.25F)));
    const float round = 0.75F * 1 + 0.25F * 0.5F;
    EXPECT_NEAR(degrees(round / 2), 40, 0.01);
    EXPECT_NEAR(degrees(round), 40, 0.01);
    EXPECT_NEAR(animator().root_motion().translation.z, 0.75 * 1 + 0.25 * 2, 1e-4);
    ASSERT_EQ(animator().events().size(), 1U);
    EXPECT_EQ(animator().events()[0].clip, "Slow");
    EXPECT_FLOAT_EQ(animator().events()[0].weight, 1);

    const BlendSpace speeds = BlendSpace::create(std::array{1.0F, 4.0F}).value();
    ASSERT_TRUE(animator().set_mix_position(speeds, {9, 0}));
    EXPECT_NEAR(degrees(0.125F), 60, 0.01);
    EXPECT_FALSE(animator().set_mix_weights(std::array{1.0F}));
}

TEST_F(Mixing, AClipWithOtherEventsLeavesTheRestInStep) {
    const std::array<MixedClip, 3> clips = {{{animator().clip_id("Bend").value(), 0}, gaits(0.5F)[0], gaits(0.5F)[1]}};
    ASSERT_TRUE(animator().play_mix(clips));
    EXPECT_NEAR(degrees(0.75F / 4), 20, 0.01);
}

TEST_F(Mixing, ClipsCanBeInStepByTimeOrNotAtAll) {
    ASSERT_TRUE(animator().play_mix(gaits(0.5F), {.sync = Sync::Time}));
    EXPECT_NEAR(degrees(0.6F * 0.75F), (80 * 0.6 + 80 * 0.2) / 2, 0.01);
    ASSERT_TRUE(animator().play_mix(gaits(0.5F), {.sync = Sync::Off}));
    EXPECT_NEAR(degrees(0.4F), (80 * 0.4 + 80 * 0.4) / 2, 0.01);
    EXPECT_NEAR(degrees(0.4F), (80 * 0.8 + 80 * 0.2) / 2, 0.01);
}

TEST_F(Mixing, RootMotionAndEventsFollowTheLayers) {
    ASSERT_TRUE(animator().play(animator().clip_id("Slow").value()));
    ASSERT_TRUE(animator().play("Fast", {.layer = 1}));
    ASSERT_TRUE(animator().set_layer_weight(1, 0.25F));
    scene.update(0.1F);
    EXPECT_NEAR(animator().root_motion().translation.z, 0.75 * 0.1 + 0.25 * 0.4, 1e-4);
    EXPECT_FLOAT_EQ(animator().events()[0].weight, 0.75F);
    ASSERT_TRUE(animator().set_layer(1, {.joints = {"Lower"}}));
    scene.update(0.1F);
    EXPECT_NEAR(animator().root_motion().translation.z, 0.1, 1e-4);
}

TEST_F(Mixing, AnEditedOrHeldPoseMovesTagsBoundsAndBones) {
    const glm::quat bent = glm::quat_cast(turned(2, 90));
    const auto expect_bent = [&](bool is_bent) {
        EXPECT_NEAR(scene.tag_matrix(id, "Lower").value()[0].y, is_bent ? 1 : 0, 1e-5);
        EXPECT_NEAR(scene.bounds(id).value().min.x, is_bent ? -1 : -0.1, 1e-3);
        collect();
        EXPECT_NEAR(list.bones()[1][0].y, is_bent ? 1 : 0, 1e-5);
    };
    scene.update(0);
    expect_bent(false);
    animator().edit_pose([&](std::span<Transform> pose) { pose[1].rotation = bent; });
    expect_bent(true);
    const std::vector<Transform> held(animator().pose().begin(), animator().pose().end());
    scene.update(1);
    expect_bent(false);
    ASSERT_TRUE(animator().hold_pose(held));
    expect_bent(true);
    scene.update(1);
    expect_bent(true);
    animator().release_pose(2);
    EXPECT_NEAR(degrees(1), 45, 0.01);
    EXPECT_NEAR(degrees(1), 0, 0.01);
}

TEST(BlendSpaces, TheWeightedMeanOfThePointsIsThePosition) {
    Dice dice;
    for (int round = 0; round < 100; ++round) {
        // Every other space is a grid, whose points share circles.
        std::vector<glm::vec2> points = {{-4, -180}, {4, -180}, {-4, 180}, {4, 180}};
        const auto anywhere = [&] { return glm::vec2(dice.between(-4, 4), dice.between(-180, 180)); };
        for (int point = 0; point < round % 10; ++point) {
            points.push_back(round % 2 == 0 ? anywhere()
                                            : glm::vec2(point % 3 * 4 - 4, std::array{0, 90, -90}[point / 3]));
        }
        const BlendSpace space = BlendSpace::create(points).value();
        const glm::vec2 position = 1.2F * anywhere();
        const BlendSpace::Blend blend = space.at(position);
        glm::vec2 mean(0);
        for (int place = 0; place < 3; ++place) {
            EXPECT_GE(blend.weights[place], 0);
            mean += blend.weights[place] * points.at(blend.points[place]);
        }
        EXPECT_LT(glm::length((mean - glm::clamp(position, points[0], points[3])) / points[3]), 1e-4) << round;
    }
    EXPECT_FALSE(BlendSpace::create(std::array{1.0F, 1.0F}));
    EXPECT_FALSE(BlendSpace::create(std::span<const float>()));
}

/// A chain of five nodes with random bones, under a scaled root.
class RandomChain : public testing::Test {
protected:
    glm::vec3 anywhere() { return {dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)}; }
    void shuffle() {
        for (Transform& node : pose) {
            node = {anywhere(), glm::normalize(glm::quat(0.3F, anywhere()))};
        }
        pose[0].scale = glm::vec3(static_cast<float>(dice.between(0.5, 2)));
    }
    [[nodiscard]] glm::mat4 matrix(std::size_t node) const {
        return node == 0 ? to_matrix(pose[0]) : matrix(node - 1) * to_matrix(pose[node]);
    }
    [[nodiscard]] glm::vec3 place(std::size_t node) const { return matrix(node)[3]; }

    Dice dice;
    const std::array<std::int32_t, 5> parents = {-1, 0, 1, 2, 3};
    std::array<Transform, 5> pose;
};

TEST_F(RandomChain, TwoBonesComeAsCloseAsTheirLengthsAllowAndBendTowardsThePole) {
    for (int round = 0; round < 500; ++round) {
        shuffle();
        // Some limbs start straight.
        if (round % 5 == 0) {
            pose[2].rotation = pose[3].rotation = {1, 0, 0, 0};
            pose[3].translation = pose[4].translation = pose[2].translation;
        }
        const glm::vec3 start = place(1);
        const float first = glm::distance(start, place(3));
        const float second = glm::distance(place(3), place(4));
        const glm::mat3 end_axes = matrix(4);
        const glm::vec3 target = start + anywhere() * (first + second);
        const glm::vec3 pole = start + anywhere();
        const float distance = glm::distance(start, target);
        const float left =
            solve_two_bone_ik(parents, pose, {1, 3, 4, target, round % 2 == 0 ? std::optional(pole) : std::nullopt});
        const float short_by = std::abs(distance - std::clamp(distance, std::abs(first - second), first + second));
        ASSERT_NEAR(glm::distance(place(4), target), short_by, 2e-3) << round;
        ASSERT_NEAR(left, short_by, 2e-3);
        ASSERT_NEAR(glm::distance(start, place(3)), first, 1e-4);
        ASSERT_TRUE(is_near(glm::vec3(matrix(4)[0]), end_axes[0]));
        const auto side = [&](const glm::vec3& point) {
            return glm::normalize(glm::cross(target - start, point - start));
        };
        ASSERT_TRUE(round % 2 == 1 || short_by > 0 || glm::dot(side(place(3)), side(pole)) > 0.999F) << round;
    }
}

TEST_F(RandomChain, ASoftLimbNearsItsFullLengthWithoutAJump) {
    float before = 0;
    for (int step = 100; step < 400; ++step) {
        pose = {{{}, {}, {{0, 1, 0}, glm::quat_cast(turned(0, 40))}, {{0, 1, 0}}, {}}};
        const float wanted = static_cast<float>(step) / 100;
        solve_two_bone_ik(parents, pose, {1, 2, 3, {0, wanted, 0}, std::nullopt, 0.1F});
        const float reached = place(3).y;
        EXPECT_TRUE(wanted <= 1.8F ? std::abs(reached - wanted) < 1e-4F
                                   : reached > before - 1e-5F && reached < std::min(wanted, 2.0F) + 1e-5F)
            << wanted;
        EXPECT_TRUE(step != 200 || reached < 1.97F);
        before = reached;
    }
    EXPECT_GT(before, 1.98F);
}

TEST_F(RandomChain, ANearTargetDoesNotTakeTheAimPastItsLimit) {
    const std::array<AimJoint, 2> chain = {{{2, 0.5F}, {4, 1}}};
    for (int degrees = 0; degrees < 120; ++degrees) {
        pose = {{{}, {}, {}, {}, {{0, 0, 0.2F}}}};
        solve_aim_ik(parents, pose,
                     {.node = 4,
                      .offset = {0, 0, 0.1F},
                      .target = turned(1, degrees) * glm::dvec4(0, 0, 0.6, 1),
                      .chain = chain,
                      .most_degrees = 70});
        ASSERT_GT(matrix(4)[2].z, std::cos(glm::radians(70.01F))) << degrees;
    }
}

TEST_F(RandomChain, AChainAimsAtItsTargetOrAsFarAsItMay) {
    const std::array<AimJoint, 3> chain = {{{2, 0.3F}, {3, 0.5F}, {4, 1}}};
    for (int round = 0; round < 300; ++round) {
        shuffle();
        AimIk aim{4, glm::normalize(anywhere()), 0.1F * anywhere(), 30.0F * glm::normalize(anywhere()), chain};
        aim.up = round % 2 == 0 ? aim.up : glm::vec3(0);
        aim.most_degrees = round % 3 == 0 ? 20 : 180;
        const auto gaze = [&] { return glm::normalize(glm::mat3(matrix(4)) * aim.forward); };
        const glm::vec3 before = gaze();
        const float left = solve_aim_ik(parents, pose, aim);
        const float cosine =
            glm::dot(gaze(), glm::normalize(aim.target - glm::vec3(matrix(4) * glm::vec4(aim.offset, 1))));
        ASSERT_NEAR(std::cos(glm::radians(left)), cosine, 1e-4) << round;
        ASSERT_TRUE(round % 3 == 0 ? glm::dot(gaze(), before) > std::cos(glm::radians(20.5F)) : cosine > 0.99999F)
            << round;
    }
}

} // namespace
} // namespace kiln::test
