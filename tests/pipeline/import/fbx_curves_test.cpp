#include <bit>

#include <gmock/gmock.h>

#include "support/fixtures.hpp"
#include "support/importing.hpp"

namespace kiln::test {
namespace {

using Key = FbxFile::Key;

constexpr std::int32_t automatic = 0x108;
constexpr std::int32_t time_independent = 0x2000;
constexpr std::int32_t clamp_progressive = 0x4000;

class FbxCurves : public testing::Test {
protected:
    FbxFile::Id animate_x(const std::vector<Key>& keys) { return file.animate(base, node, "Lcl Translation", 0, keys); }

    /// The node at a time in a take from -4 to 8 seconds, which must be the same from both forms of the file.
    [[nodiscard]] pipeline::SourceTransform at(double seconds) const {
        const auto from = [seconds](const std::string& content) {
            const pipeline::SourceClip clip = LoneFile("a.fbx").import(content).clips.at(0);
            const auto& track = clip.tracks.at(0).frames;
            const double frame = std::round((seconds + 4) * 30);
            // Of a step's two keys, the later holds.
            const auto key = clip.key_times.empty()
                                 ? std::lround(frame)
                                 : std::ranges::upper_bound(clip.key_times, frame) - clip.key_times.begin() - 1;
            return track.at(track.size() == 1 ? 0 : key);
        };
        EXPECT_TRUE(from(file.ascii()) == from(file.binary()));
        return from(file.binary());
    }

    [[nodiscard]] double x_at(double seconds) const { return at(seconds).translation.x; }

    FbxFile::Id add_layer(int blend_mode, double weight) {
        const FbxFile::Id layer = file.add_object("AnimationLayer", "Upper");
        file.connect(layer, base - 1);
        file.set(layer, "BlendMode", blend_mode);
        file.set(layer, "Weight", weight);
        return layer;
    }

    FbxFile file;
    FbxFile::Id node = file.add_node("Node");
    FbxFile::Id base = file.add_take("Take", -4, 8);
};

TEST_F(FbxCurves, ConstantKeysHoldTheirOwnValueOrTheNext) {
    animate_x({{0, 1, FbxFile::constant_key}, {1, 2, FbxFile::constant_key | 0x100}, {2, 5}, {3, 7}});
    EXPECT_THAT((std::array{x_at(-1), x_at(0.9), x_at(1), x_at(1.1), x_at(2.5), x_at(6)}),
                testing::Pointwise(testing::DoubleNear(1e-6), std::array{1.0, 1.0, 2.0, 5.0, 6.0, 7.0}));
}

TEST_F(FbxCurves, CubicKeysFollowTheirSlopes) {
    // t³ has the slopes 0 and 12 at 0 and 2.
    animate_x({{0, 0, FbxFile::cubic_key, {0, 12, 0, 0}}, {2, 8, FbxFile::cubic_key}});
    EXPECT_NEAR(x_at(1.5), 3.375, 1e-5);
}

TEST_F(FbxCurves, WeightedTangentsBendTime) {
    // Handles at (0.8, 0) and (0.8, 1) put the curve's middle at (0.725, 0.5); the key's four seconds make that 2.9.
    animate_x({{0, 0, FbxFile::cubic_key | 0x3000000, {0, 0, std::bit_cast<float>(8000 | 2000 << 16), 0}},
               {4, 1, FbxFile::cubic_key}});
    EXPECT_NEAR(x_at(2.9), 0.5, 1e-5);
}

TEST_F(FbxCurves, AutomaticTangentsFollowTheNeighbours) {
    const std::int32_t flags = automatic | time_independent;
    animate_x({{0, 0, flags}, {1, 1, flags}, {2, 4, flags}, {3, 9, flags}});
    // The slopes at 1 and 2 are then those of t².
    EXPECT_NEAR(x_at(1.5), 2.25, 1e-5);
}

TEST_F(FbxCurves, ClampedTangentsNeverOvershoot) {
    const std::int32_t flags = automatic | time_independent | clamp_progressive;
    animate_x({{0, 0, flags}, {1, 10, flags}, {2, 10, flags}});
    // Flat at both ends: 10 (3t² - 2t³).
    EXPECT_NEAR(x_at(0.2), 1.04, 1e-5);
    EXPECT_NEAR(x_at(1.3), 10, 1e-5);
}

TEST_F(FbxCurves, TcbKeysFollowKochanekAndBartels) {
    // At 1 the bias takes only the chord before, of slope 1; at 2 the tension makes it flat.
    animate_x({{0, 0, 0x208}, {1, 1, 0x208, {0, 0, 1, 0}}, {2, 4, 0x208, {1, 0, 0, 0}}, {3, 9, 0x208}});
    EXPECT_NEAR(x_at(1.5), 2.5 + (1.0 - 0.0) / 8, 1e-5);
}

TEST_F(FbxCurves, ExtrapolationRepeatsMirrorsAccumulatesOrKeepsItsSlope) {
    art::FbxRecord& curve = file.record(animate_x({{0, 1}, {1, 3}}));
    for (const auto& [mode, repetitions, before, after] : {std::tuple("C", -1, 1.0, 3.0),
                                                           {"R", -1, 2.6, 1.4},
                                                           {"M", -1, 1.4, 2.6},
                                                           {"A", -1, -3.4, 7.4},
                                                           {"K", -1, -3.4, 7.4},
                                                           {"A", 1, -1.0, 5.0},
                                                           {"M", 1, 3.0, 1.0}}) {
        for (const char* side : {"Pre-Extrapolation", "Post-Extrapolation"}) {
            curve[side]["Type"].values = {mode};
            curve[side]["Repetition"].values = {repetitions};
        }
        EXPECT_NEAR(x_at(-2.2), before, 1e-5) << mode;
        EXPECT_NEAR(x_at(3.2), after, 1e-5) << mode;
    }
}

TEST_F(FbxCurves, LayersAddOverrideOrBlendByTheirWeight) {
    animate_x({{0, 10}});
    const FbxFile::Id layer = add_layer(0, 25);
    file.animate(layer, node, "Lcl Translation", 0, {{0, 2}});
    for (const auto& [mode, expected] : {std::pair(0, 10.5), {1, 2.0}, {2, 8.0}}) {
        file.set(layer, "BlendMode", mode);
        EXPECT_NEAR(x_at(0), expected, 1e-6) << mode;
    }
    file.set(layer, "Mute", 1);
    EXPECT_EQ(x_at(0), 10);
    file.set(layer, "Mute", 0);
    file.set(base, "Mute", 1);
    EXPECT_NEAR(x_at(0), 0.5, 1e-6);
}

TEST_F(FbxCurves, AnAdditiveLayerComposesRotationAndScale) {
    file.animate(base, node, "Lcl Rotation", 0, {{0, 90}});
    file.animate(base, node, "Lcl Scaling", 0, {{0, 3}});
    const FbxFile::Id layer = add_layer(0, 50);
    file.animate(layer, node, "Lcl Rotation", 1, {{0, 80}});
    file.animate(layer, node, "Lcl Scaling", 0, {{0, 4}});
    const glm::dmat4 expected = turned(0, 90) * turned(1, 40) * scaled(6, 1, 1);
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_LT(glm::distance(to_matrix(at(0))[axis], expected[axis]), 1e-9);
    }
}

TEST_F(FbxCurves, APivotMayBeAnimatedAndAnAxisWithNoCurveKeepsItsValue) {
    file.set(node, "Lcl Rotation", 0, 0, 180);
    file.set(node, "RotationPivot", 0, 4, 0);
    file.animate(base, node, "RotationPivot", 0, {{0, 0}, {1, 3}});
    EXPECT_LT(glm::distance(at(1).translation, glm::dvec3(6, 8, 0)), 1e-9);
}

TEST_F(FbxCurves, TakesAreBakedAtTheFilesRateAndThoseWithNoKeysAreLeftOut) {
    animate_x({{0, 0}, {1, 1}});
    file.add_take("Empty", 0, 1);
    file.set_global("CustomFrameRate", 12.5);
    for (const auto& [mode, rate] : {std::pair(11, 24.0), {3, 60.0}, {14, 12.5}}) {
        file.set_global("TimeMode", mode);
        const auto clips = LoneFile("a.fbx").import(file.binary()).clips;
        ASSERT_EQ(clips.size(), 1U);
        EXPECT_EQ(clips[0].frame_rate, rate);
        EXPECT_EQ(clips[0].first_frame, -4 * rate);
        EXPECT_EQ(clips[0].frame_count, 12 * rate + 1);
    }
}

} // namespace
} // namespace kiln::test
