#include <cmath>

#include "cook/animation/cook_set.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace kiln::test {
namespace {

using pipeline::SourceScene;
using pipeline::SourceTransform;

constexpr double reach = 0.03;
constexpr std::size_t frames = 40;

/// A tree of joints that swing, spin right round, slide and stretch.
SourceScene dancing_rig(std::uint32_t seed, std::uint32_t joints) {
    Dice dice(seed);
    SourceScene scene{.clips = {{"dance", 0, frames, 30.0, {}}}};
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const glm::dvec3 offset(dice.between(-0.3, 0.3));
        scene.nodes.push_back({.name = std::to_string(joint),
                               .parent = joint == 0 ? pipeline::no_index : joint - 1 - dice.below(std::min(joint, 3U)),
                               .transform = {.translation = offset}});
        const glm::dvec3 axis = glm::normalize(glm::dvec3(dice.between(-1, 1), 0.3, 0.5));
        const int kind = dice.below(5);
        std::vector<SourceTransform> track(frames, scene.nodes.back().transform);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const double phase = 0.3 * static_cast<double>(frame) + joint;
            track[frame].rotation = glm::angleAxis(kind == 0 ? phase : kind == 1 ? 1.0 : std::sin(phase), axis);
            track[frame].translation.y += kind == 2 ? std::cos(phase) : 0.0;
            track[frame].scale.x = kind == 3 ? 1.0 + 0.2 * std::cos(phase) : 1.0;
        }
        scene.clips[0].tracks.push_back({joint, track});
    }
    return scene;
}

AnimationSet cook(const SourceScene& scene, std::optional<double> tolerance, float model_size = 0.0F) {
    pipeline::Diagnostics diagnostics("rig");
    const pipeline::Bytes bytes =
        cook_set(scene, std::vector<float>(scene.nodes.size()), model_size, {tolerance, reach, {}}, {}, diagnostics);
    EXPECT_TRUE(diagnostics.all().empty());
    return AnimationSet::open(Blob::from_vector(bytes, "set")).value();
}

/// The farthest that the runtime puts a point near a joint from where the source has it, at and between the frames.
double worst_error(const SourceScene& scene, const AnimationSet& set) {
    std::vector<float> scratch(sample_scratch_size(set.joint_count()));
    std::vector<Transform> pose(set.joint_count());
    std::vector<glm::mat4> matrices(set.joint_count());
    std::vector<glm::dmat4> exact(set.joint_count());
    double worst = 0.0;
    for (std::size_t half = 0; half + 1 < 2 * frames; ++half) {
        sample_clip(set.clip(0), static_cast<float>(half) / 60.0F, scratch, pose);
        model_matrices(set.parents(), pose, matrices);
        for (const auto& [joint, track] : scene.clips[0].tracks) {
            const SourceTransform& a = track[half / 2];
            const SourceTransform& b = track[(half + 1) / 2];
            const glm::dvec3 place = (a.translation + b.translation) / 2.0;
            const glm::dmat4 local = moved(place.x, place.y, place.z) *
                                     glm::mat4_cast(glm::slerp(a.rotation, b.rotation, 0.5)) *
                                     scaled((a.scale.x + b.scale.x) / 2, 1, 1);
            exact[joint] = joint == 0 ? local : exact[scene.nodes[joint].parent] * local;
            for (int axis = 0; axis < 6; ++axis) {
                const glm::dvec4 point(glm::dmat3(axis < 3 ? reach : -reach)[axis % 3], 1.0);
                worst = std::max(worst, glm::distance(exact[joint] * point, glm::dmat4(matrices[joint]) * point));
            }
        }
    }
    return worst;
}

TEST(Compression, StaysWithinTheToleranceAndStatesItsError) {
    check_property([](std::uint32_t seed) {
        const double tolerance = *rc::gen::element(0.01, 0.001, 0.0002);
        const SourceScene scene = dancing_rig(seed, *rc::gen::inRange(1U, 14U));
        const AnimationSet set = cook(scene, tolerance);
        // The test's own sampling times are floats, which moves a fast joint a little.
        constexpr double rounding = 2e-5;
        RC_ASSERT(set.clip(0).error <= tolerance);
        RC_ASSERT(worst_error(scene, set) <= set.clip(0).error + rounding);
    });
}

TEST(Compression, TakesFewerBytesAtALooserTolerance) {
    const SourceScene scene = dancing_rig(1, 20);
    const std::size_t plain = 20 * frames * sizeof(Transform);
    const std::size_t usual = cook(scene, 0.001).clip(0).data.size_bytes();
    EXPECT_LT(usual, plain / 6);
    EXPECT_LT(cook(scene, 0.01).clip(0).data.size_bytes(), usual);
}

TEST(Compression, AStillJointTakesNothingAtRestAndAConstantElsewhere) {
    SourceScene scene{.nodes = {{.name = "still"}, {.name = "moved"}}, .clips = {{"hold", 0, frames, 30.0, {}}}};
    scene.clips[0].tracks = {{0, {frames, SourceTransform()}}, {1, {frames, {.translation = {0, 2, 0}}}}};
    const AnimationSet set = cook(scene, 0.001);
    EXPECT_TRUE(set.clip(0).data.packed_targets.empty());
    ASSERT_EQ(set.clip(0).data.constant_values.size(), 1U);
    EXPECT_EQ(set.clip(0).data.constant_values[0], 2.0F);
}

TEST(Compression, TravelTooLongForSixteenBitsStaysWithinTheTolerance) {
    SourceScene scene = dancing_rig(2, 3);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        scene.clips[0].tracks[0].frames[frame].translation.z = 0.513 * static_cast<double>(frame * frame);
    }
    const AnimationSet set = cook(scene, 0.001);
    EXPECT_EQ(set.clip(0).data.float_targets.size(), 1U);
    EXPECT_LT(worst_error(scene, set), 0.0012);
}

TEST(Compression, AModelUnderAMetreGetsAThousandthOfItsSize) {
    EXPECT_LE(cook(dancing_rig(3, 5), std::nullopt, 0.1F).clip(0).error, 0.0001F);
    EXPECT_GT(cook(dancing_rig(3, 5), std::nullopt, 2.0F).clip(0).error, 0.0005F);
}

TEST(Compression, AModelThatDrawsTogetherInAClipCountsAtItsSmallest) {
    SourceScene scene{.nodes = {{.name = "a"}, {.name = "b", .transform = {.translation = {0.9, 0, 0}}}},
                      .clips = {{"meet", 0, frames, 30.0, {}}}};
    scene.clips[0].tracks = {{0, {SourceTransform()}}, {1, std::vector<SourceTransform>(frames)}};
    for (std::size_t frame = 0; frame < frames; ++frame) {
        scene.clips[0].tracks[1].frames[frame].translation.x =
            0.9 * std::pow(1.0 - static_cast<double>(frame) / (frames - 1), 2);
    }
    pipeline::Diagnostics diagnostics("rig");
    const pipeline::Bytes bytes = cook_set(scene, std::array{0.025F, 0.025F}, 0.95F, {}, {}, diagnostics);
    EXPECT_LE(AnimationSet::open(Blob::from_vector(bytes, "set"))->clip(0).error, 0.05F / 1000);
}

} // namespace
} // namespace kiln::test
