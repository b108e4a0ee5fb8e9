#include <cmath>

#include "cook/lod/surface_distance.hpp"
#include "support/dice.hpp"
#include "support/distances.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class LodErrors : public Workspace {
protected:
    /// Checks that each LOD's error is at least the distance, and at most `most_times` that. Returns the last distance.
    double check_errors(const std::string& name, double most_times, const Words& pose = {}) const {
        const Model cooked = model(name);
        const Exported full = exported(name, pose);
        double distance = 0.0;
        for (std::size_t lod = 1; lod < cooked.lod_count(); ++lod) {
            Words flags = {"--lod", std::to_string(lod)};
            flags.insert(flags.end(), pose.begin(), pose.end());
            distance = sampled_hausdorff(full, exported(name, flags));
            EXPECT_GE(cooked.lod(lod).error + 1e-5, distance) << name << ", LOD " << lod;
            EXPECT_LE(cooked.lod(lod).error, most_times * distance + 0.01) << name << ", LOD " << lod;
        }
        return distance;
    }

    [[nodiscard]] std::uint64_t fewest_triangles(const std::string& name) const {
        return model(name).lod(model(name).lod_count() - 1).triangles;
    }

    [[nodiscard]] Words bent(const std::string& set) const {
        return {"--anim", "out/" + set + ".kanim", "--time", "1"};
    }
};

/// A square sheet with a wave in it. `is_kept` chooses its cells.
Shape wavy_sheet(int side, const std::function<bool(int x, int y)>& is_kept = [](int, int) { return true; }) {
    Shape sheet;
    for (int index = 0; index < (side + 1) * (side + 1); ++index) {
        const glm::ivec2 cell(index % (side + 1), index / (side + 1));
        const glm::dvec2 place = glm::dvec2(cell) / static_cast<double>(side);
        sheet.positions.emplace_back(place.x, 0.05 * std::sin(6 * place.x) * std::cos(4 * place.y), place.y);
        if (cell.x > 0 && cell.y > 0 && is_kept(cell.x - 1, cell.y - 1)) {
            sheet.faces.push_back({index, index - side - 1, index - side - 2, index - 1});
        }
    }
    return sheet;
}

Shape table_with_thin_legs() {
    Shape table = art::box({0, 0.7, 0}, {1, 0.72, 0.6});
    table.uvs.clear();
    for (int leg = 0; leg < 4; ++leg) {
        Shape rod = art::lathe(std::vector<glm::dvec2>{{0.01, 0}, {0.012, 0.2}, {0.008, 0.5}, {0.01, 0.7}}, 8);
        for (glm::dvec3& position : rod.positions) {
            position += glm::dvec3(leg % 2 == 0 ? 0.05 : 0.95, 0, leg < 2 ? 0.05 : 0.55);
        }
        table.add({.positions = rod.positions, .faces = rod.faces});
    }
    return table;
}

/// Adds a straight tube of many rings to an arm without a mesh. At rest, its rings could all go.
Arm arm_with_tube() {
    Arm arm(false);
    std::vector<glm::dvec2> profile;
    for (int ring = 0; ring <= 20; ++ring) {
        profile.emplace_back(0.1, ring / 10.0);
    }
    const Shape tube = art::lathe(profile, 10);
    arm.skin = arm.file.add_skin(FbxFile::geometry_of(arm.file.add_mesh("Tube", tube)));
    std::vector<std::int32_t> all;
    std::array<std::vector<double>, 2> weights;
    for (const glm::dvec3& position : tube.positions) {
        all.push_back(static_cast<std::int32_t>(all.size()));
        weights[1].push_back(std::clamp((position.y - 0.8) / 0.4, 0.0, 1.0));
        weights[0].push_back(1 - weights[1].back());
    }
    arm.file.add_cluster(arm.skin, arm.upper, all, weights[0], moved(0, 0, 0));
    arm.file.add_cluster(arm.skin, arm.lower, all, weights[1], moved(0, 1, 0));
    return arm;
}

TEST(HausdorffBound, FindsTheMiddleOfACoveredHole) {
    // A frame from -2 to 2 with a hole from -1 to 1, against a full square. No vertex of either is off the other.
    const std::vector<glm::vec3> points = {{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0},
                                           {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    std::vector<std::uint32_t> frame;
    for (std::uint32_t side = 0; side < 4; ++side) {
        const std::uint32_t next = (side + 1) % 4;
        frame.insert(frame.end(), {side, next, next + 4, side, next + 4, side + 4});
    }
    const pipeline::TriangleBvh square(points, std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
    EXPECT_THAT(pipeline::hausdorff_bound({points, frame}, square), AllOf(testing::Ge(1.0F), testing::Le(1.06F)));
}

TEST(HausdorffBound, IsJustAboveADenseSampleOfRandomTriangles) {
    Dice dice(3);
    for (int round = 0; round < 40; ++round) {
        std::array<Exported, 2> surfaces;
        std::vector<pipeline::TriangleBvh> trees;
        for (Exported& surface : surfaces) {
            std::vector<glm::vec3> points;
            std::vector<std::uint32_t> indices;
            for (std::uint32_t corner = 0; corner < 3U * (1 + round % 7); ++corner) {
                // Some triangles have no area.
                points.push_back(corner % 12 == 11 ? points.back()
                                                   : glm::vec3(glm::dvec3{dice.between(-1, 1), dice.between(-1, 1),
                                                                          dice.between(-1, 1)}));
                surface.corners.push_back({.position = points.back()});
                indices.push_back(corner);
            }
            surface.materials.resize(points.size() / 3);
            trees.emplace_back(points, indices);
        }
        const double sampled =
            std::max(sampled_distance(surfaces[0], surfaces[1], 40), sampled_distance(surfaces[1], surfaces[0], 40));
        EXPECT_THAT(pipeline::hausdorff_bound(trees[0], trees[1]),
                    AllOf(testing::Ge(sampled - 1e-6), testing::Le(1.05 * (sampled + 0.05))))
            << round;
    }
}

TEST_F(LodErrors, AreBoundsBothWaysWithEitherEffort) {
    for (const std::string effort : {"best", "fast"}) {
        convert("frame.obj", obj(wavy_sheet(16, [](int x, int y) { return x % 5 < 3 || y % 5 < 3; })),
                {"--effort", effort});
        convert("table.obj", obj(table_with_thin_legs()), {"--effort", effort});
        EXPECT_GT(check_errors("frame.obj", 1.5), 0.0);
        EXPECT_GT(check_errors("table.obj", 1.5), 0.0);
    }
}

TEST_F(LodErrors, AreSmallerByDefaultThanWithFastEffort) {
    std::vector<double> distances;
    for (const std::string effort : {"best", "fast"}) {
        convert("sheet.obj", obj(wavy_sheet(24)), {"--effort", effort});
        const Exported coarse = exported("sheet.obj", {"--lod", "4"});
        EXPECT_NEAR(static_cast<double>(coarse.triangles()), 72, 4);
        distances.push_back(sampled_hausdorff(exported("sheet.obj"), coarse));
    }
    EXPECT_LT(distances[0], 0.9 * distances[1]);
}

TEST_F(LodErrors, BackToBackFacesSoupsAndBricksGetFullChains) {
    Shape both_sides = wavy_sheet(12);
    for (std::vector<int> face : wavy_sheet(12).faces) {
        std::ranges::reverse(face);
        both_sides.faces.push_back(face);
    }
    Dice dice(5);
    Shape soup;
    const Shape whole = wavy_sheet(16).triangulated();
    for (const std::vector<int>& face : whole.faces) {
        const auto shaken = [&](int corner) {
            return whole.positions[face[corner]] + glm::dvec3(dice.between(0, 1e-4));
        };
        soup.add({.positions = {shaken(0), shaken(1), shaken(2)}, .faces = {{0, 1, 2}}});
    }
    Shape wall;
    for (int brick = 0; brick < 60; ++brick) {
        const glm::dvec3 corner = glm::dvec3(glm::ivec3(brick % 6, brick / 6, 0)) * glm::dvec3(0.21, 0.11, 0);
        wall.add(art::box(corner, corner + glm::dvec3(0.2, 0.1, 0.1)));
    }
    for (const auto& [name, shape] : {std::pair("sides.obj", both_sides), {"soup.obj", soup}, {"wall.obj", wall}}) {
        convert(name, obj(shape));
        EXPECT_LT(fewest_triangles(name), 50U) << name;
        check_errors(name, 1.5);
    }
}

TEST_F(LodErrors, RepeatedTrianglesGoFirst) {
    Shape stack;
    for (int copy = 0; copy < 50; ++copy) {
        stack.add(art::sphere(1, 6, 8));
    }
    convert("stack.obj", obj(stack));
    EXPECT_EQ(model("stack.obj").lod(1).triangles, 80U);
    EXPECT_LT(model("stack.obj").lod(1).error, 1e-3);
}

TEST_F(LodErrors, CountTheStretchOfANodeOnlyWhereTheMeshErrs) {
    FbxFile file;
    file.set(file.add_mesh("Sheet", wavy_sheet(16)), "Lcl Scaling", 10, 1, 10);
    convert("sheet.fbx", file.binary());
    EXPECT_GT(check_errors("sheet.fbx", 1.5), 0.0);
}

TEST_F(LodErrors, SmallPartsOfAStaticModelAreLeftOutInTheEnd) {
    FbxFile file;
    file.add_mesh("Hull", art::sphere(1, 12, 16));
    for (int bolt = 0; bolt < 30; ++bolt) {
        file.set(file.add_mesh(fmt::format("Bolt{}", bolt), art::box({0, 0, 0}, glm::dvec3(0.04))), "Lcl Translation",
                 std::cos(bolt), 0, std::sin(bolt));
    }
    convert("hull.fbx", file.binary());
    const Model hull = model("hull.fbx");
    EXPECT_EQ(hull.lod(hull.lod_count() - 1).parts.size(), 1U);
    check_errors("hull.fbx", 1.5);
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);
}

TEST_F(LodErrors, HoldThroughTheModelsOwnClips) {
    for (const std::string effort : {"best", "fast"}) {
        convert("arm.fbx", arm_with_tube().file.binary(), {"--effort", effort, "--lod-error", "1"});
        EXPECT_GT(check_errors("arm.fbx", 2.0, bent("arm.fbx")), 0.0);
    }
}

TEST_F(LodErrors, HoldThroughTheClipsThatARuleNamesAndFollowTheirChanges) {
    write("art/hero.fbx", arm_with_tube().file.binary());
    write("art/moves/bend.fbx", Arm(false).file.binary());
    for (const std::string entry : {"all", "moves/*.fbx"}) {
        write("art/kiln.toml",
              "[[set]]\nname = 'all'\nmatch = 'moves/*.fbx'\n[[rule]]\nmatch = 'hero.fbx'\ndrop_clips = "
              "true\nlod_clips = ['" +
                  entry + "']\n");
        build();
        EXPECT_GT(check_errors("hero.fbx", 2.0, bent("all")), 0.0);
    }
    const std::string before = read("out/hero.fbx.0.kmesh");
    Arm other(false);
    other.file.animate(other.file.add_take("Rig|Nod", 0, 1), other.lower, "Lcl Rotation", 0, {{0, 0}, {1, 120}});
    write("art/moves/nod.fbx", replaced(other.file.ascii(), "Bend", "Bow"));
    build();
    EXPECT_NE(read("out/hero.fbx.0.kmesh"), before);
}

TEST_F(LodErrors, HoldWhereAClipEnlargesTheWholeSkeleton) {
    Arm arm = arm_with_tube();
    const FbxFile::Id grow = arm.file.add_take("Grow", 0, 1);
    for (int axis = 0; axis < 3; ++axis) {
        arm.file.animate(grow, arm.upper, "Lcl Scaling", axis, {{0, 1}, {1, 3}});
    }
    convert("arm.fbx", arm.file.binary(), {"--lod-error", "1"});
    const Words grown = {"--clip", "Grow", "--time", "1"};
    const std::size_t last = model("arm.fbx").lod_count() - 1;
    const Exported coarse = exported("arm.fbx", {"--clip", "Grow", "--time", "1", "--lod", std::to_string(last)});
    const double distance = sampled_hausdorff(exported("arm.fbx", grown), coarse);
    EXPECT_GT(distance, 0.2);
    EXPECT_GE(model("arm.fbx").lod(last).error, distance);
}

TEST_F(LodErrors, ClipsOnTheCommandLineMayBeAnywhere) {
    write("far/away/bend.fbx", Arm(false).file.binary());
    convert("deep/down/hero.fbx", arm_with_tube().file.binary(), {"--drop-clips", "--lod-clips", "far/away/bend.fbx"});
    convert("arm.fbx", Arm(false).file.binary());
    EXPECT_GT(check_errors("hero.fbx", 2.0, bent("arm.fbx")), 0.0);
}

TEST_F(LodErrors, ClipsThatAreNotThereAreAnError) {
    EXPECT_THAT(refusal("arm.fbx", arm_with_tube().file.binary(), {"--lod-clips", "moves.fbx"}),
                HasSubstr("'moves.fbx' in lod_clips"));
}

TEST_F(LodErrors, WithNoClipsThatBendThemTheJointsAreBent) {
    write("art/arm.fbx", Arm(false).file.binary());
    Arm breathing = arm_with_tube();
    breathing.file.animate(breathing.file.add_take("Breathe", 0, 1), breathing.lower, "Lcl Rotation", 2,
                           {{0, 0}, {1, 1}});
    write("art/breathing.fbx", breathing.file.binary());
    write("art/hero.fbx", arm_with_tube().file.binary());
    write("art/kiln.toml",
          "[[rule]]\nmatch = 'hero.fbx'\ndrop_clips = true\n[[rule]]\nmatch = 'breathing.fbx'\nclips = [{ match = "
          "'*Bend', drop = true }]\n");
    build();
    // A third of the way, the arm is bent by 30 degrees.
    for (const std::string name : {"hero.fbx", "breathing.fbx"}) {
        EXPECT_GT(check_errors(name, 3.0, {"--anim", "out/arm.fbx.kanim", "--time", "0.33"}), 0.0);
    }
}

} // namespace
} // namespace kiln::test
