#include <cmath>
#include <numbers>

#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Lods = Workspace;

/// For a convex surface and a point outside it, the farthest of the triangles' planes is a lower bound of the distance.
double least_distance(const Exported& surface, const glm::dvec3& point) {
    double distance = 0.0;
    for (std::size_t first = 0; first < surface.corners.size(); first += 3) {
        const glm::dvec3& a = surface.corners[first].position;
        const glm::dvec3 normal = glm::normalize(
            glm::cross(surface.corners[first + 1].position - a, surface.corners[first + 2].position - a));
        distance = std::max(distance, glm::dot(point - a, normal));
    }
    return distance;
}

/// Whether every edge, by its positions, is met by one that runs the other way.
bool is_closed(const Exported& surface) {
    std::map<std::array<double, 6>, int> balance;
    for (std::size_t corner = 0; corner < surface.corners.size(); ++corner) {
        const glm::dvec3& a = surface.corners[corner].position;
        const glm::dvec3& b = surface.corners[corner / 3 * 3 + (corner + 1) % 3].position;
        ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
    return std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

/// A thousand squares of 5 cm, scattered through a cube of 2 m.
Shape loose_squares(bool turned) {
    Dice dice(7);
    const auto any = [&dice] { return glm::dvec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)}; };
    Shape all;
    for (int count = 0; count < 1000; ++count) {
        const glm::dvec3 corner = any();
        const glm::dvec3 along = 0.05 * glm::normalize(turned ? any() : glm::dvec3(1, 0, 0));
        const glm::dvec3 across = 0.05 * glm::normalize(glm::cross(along, turned ? any() : glm::dvec3(0, 0, 1)));
        all.add(
            {.positions = {corner, corner + along, corner + along + across, corner + across}, .faces = {{0, 1, 2, 3}}});
    }
    return all;
}

TEST_F(Lods, LeavesThatStayGrowToTheAreaOfAllWithinTheSameBounds) {
    convert("bush.obj", obj(loose_squares(true)), {"--lod-error", "0.3"});
    EXPECT_LE(mesh("bush.obj").vertex_count(), 5000U);
    const Exported full = exported("bush.obj");
    EXPECT_NEAR(full.area(), 1000 * 0.05 * 0.05, 0.01);
    ASSERT_GE(model("bush.obj").lod_count(), 2U);
    for (std::size_t lod = 1; lod < model("bush.obj").lod_count(); ++lod) {
        const Exported coarse = exported("bush.obj", {"--lod", std::to_string(lod)});
        EXPECT_LE(coarse.triangles(), 2200U >> lod);
        EXPECT_NEAR(coarse.area(), full.area(), 0.05 * full.area());
        EXPECT_EQ(glm::min(coarse.low(), full.low()), full.low());
        EXPECT_EQ(glm::max(coarse.high(), full.high()), full.high());
    }
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);
}

TEST_F(Lods, ABushGetsOneEvenIfNotAllItsLeavesMayGrow) {
    convert("bush.obj", obj(loose_squares(true)), {"--lod-error", "0.3", "--lods", "2"});
    ASSERT_EQ(model("bush.obj").lod_count(), 2U);
    EXPECT_LE(mesh("bush.obj").vertex_count(), 5000U);
    EXPECT_NEAR(exported("bush.obj", {"--lod", "1"}).area(), 2.5, 0.15);
}

TEST_F(Lods, OfAFanOfSliversStayCloseToItsRim) {
    convert("top.obj", obj(art::lathe(std::vector<glm::dvec2>{{0, -1}, {1, 0}, {0, 1}}, 2000)), {"--lods", "4"});
    ASSERT_EQ(model("top.obj").lod_count(), 4U);
    // An even rim of 250 edges would be 0.00008 from the circle.
    EXPECT_LT(model("top.obj").lod(3).error, 0.002);
}

TEST_F(Lods, AFlatSurfaceKeepsEnoughTrianglesForItsPaint) {
    constexpr int side = 41;
    std::string text;
    for (int index = 0; index < side * side; ++index) {
        const glm::ivec2 cell(index % side, index / side);
        text += fmt::format("v {} 0 {} {} 0 0\n", cell.x, cell.y, (cell.x / 4 + cell.y / 4) % 2);
        if (cell.x > 0 && cell.y > 0) {
            text += fmt::format("f -1 {} {} -2\n", -1 - side, -2 - side);
        }
    }
    convert("board.obj", text);
    const Model board = model("board.obj");
    EXPECT_GE(board.lod(board.lod_count() - 1).triangles, 200U) << "it has 100 squares";
}

TEST_F(Lods, PanelsThatLieAlikeAreNotTakenForLeaves) {
    convert("panels.obj", obj(loose_squares(false)));
    EXPECT_EQ(mesh("panels.obj").lod(0).vertex_count, 4000U);
}

TEST_F(Lods, HalveDownToAFewDozenTrianglesOverAPrefixOfTheVertices) {
    convert("ball.obj", obj(art::sphere(1, 32, 48)), {"--effort", "fast"});
    const Mesh ball = mesh("ball.obj");
    ASSERT_EQ(model("ball.obj").lod_count(), ball.lod_count());
    EXPECT_LT(ball.lod(ball.lod_count() - 1).triangle_count(), 60U);
    for (std::size_t lod = 1; lod < ball.lod_count(); ++lod) {
        const auto triangles = static_cast<double>(ball.lod(lod).triangle_count());
        const double share = triangles / static_cast<double>(ball.lod(lod - 1).triangle_count());
        // The last stops short where halving would pass the largest error.
        EXPECT_TRUE(share > 0.4 && share < (lod + 1 == ball.lod_count() ? 0.84 : 0.6)) << share;
        // Euler's formula for a closed surface: the prefix has no vertex that the LOD does not use.
        EXPECT_EQ(ball.lod(lod).vertex_count, triangles / 2 + 2);
        EXPECT_GE(ball.lod(lod).error, ball.lod(lod - 1).error);
        EXPECT_LE(ball.lod(lod).error, 0.15 * 2);
    }
}

TEST_F(Lods, OnlyTheCoarseOnesHaveVerticesOfTheirOwnAndAtMostAQuarterMore) {
    convert("ball.obj", obj(art::sphere(1, 32, 48)));
    const Mesh ball = mesh("ball.obj");
    constexpr std::size_t original = 31 * 48 + 2;
    EXPECT_LE(ball.vertex_count(), original + original / 4);
    EXPECT_LT(ball.lod(ball.lod_count() - 1).triangle_count(), 60U);
    for (std::size_t lod = 1; lod < 3; ++lod) {
        EXPECT_EQ(ball.lod(lod).vertex_count,
                  ball.lod(lod).triangle_count() / 2 + 2 + (ball.vertex_count() - original));
    }
}

TEST_F(Lods, OfALargeMeshKeepTheirFineStepsAndHaveTheSameBytesOnAnyNumberOfThreads) {
    const std::string ball = obj(art::sphere(1, 201, 300));
    convert("ball.obj", ball, {"--lods", "4", "-j", "1"});
    const auto alone = files_in("out");
    convert("ball.obj", ball, {"--lods", "4"});
    EXPECT_TRUE(files_in("out") == alone);
    // A step or two may be left out, where the simplifier that takes over from quadrics does better with fewer.
    EXPECT_THAT(model("ball.obj").lod(3).triangles, AllOf(testing::Gt(3500U), testing::Lt(16'000U)));
}

TEST_F(Lods, ThatAreMadeInPatchesHaveNoCrack) {
    convert("ball.obj", obj(art::sphere(1, 201, 300)), {"--lods", "2", "--effort", "fast"});
    EXPECT_NEAR(static_cast<double>(model("ball.obj").lod(1).triangles), 60'000, 4000);
    const Exported half = exported("ball.obj", {"--lod", "1"});
    EXPECT_TRUE(is_closed(half));
    // The full mesh is up to `sag` inside the true ball, and the LOD is up to `depth` inside it.
    const double sag = 1 - std::cos(std::hypot(std::numbers::pi / 300, std::numbers::pi / 402));
    double depth = 0.0;
    for (std::size_t corner = 0; corner < half.corners.size(); ++corner) {
        const auto at = [&](std::size_t step) { return half.corners[corner / 3 * 3 + (corner + step) % 3].position; };
        for (const double share : {0.0, 0.1, 0.2, 0.33}) {
            depth = std::max(depth, 1 - glm::length(glm::mix((at(0) + at(1)) / 2.0, at(2), share)));
        }
    }
    EXPECT_THAT(model("ball.obj").lod(1).error, AllOf(testing::Gt(depth - sag), testing::Lt(1.1 * depth + 2e-4)))
        << "a bound has a margin, and allows for rounding";
}

TEST_F(Lods, OfALargeMeshTakeFromItsFlatPartsFirst) {
    constexpr int side = 241;
    Shape land;
    for (int index = 0; index < side * side; ++index) {
        const glm::dvec2 place(glm::ivec2(index % side, index / side));
        land.positions.emplace_back(place.x, place.x < 50 ? 0.5 * std::sin(place.x) * std::sin(place.y) : 0.0, place.y);
        if (place.x > 0 && place.y > 0) {
            land.faces.push_back({index, index - side, index - side - 1, index - 1});
        }
    }
    convert("land.obj", obj(land), {"--lods", "2"});
    EXPECT_LT(model("land.obj").lod(1).triangles, 64'000U);
    EXPECT_LT(model("land.obj").lod(1).error, 0.01) << "halving the hills too would give tenths";
}

TEST_F(Lods, StateTheirErrorInMetresAfterTheNodesScale) {
    FbxFile file;
    file.set(file.add_mesh("Ball", art::sphere(1, 24, 32)), "Lcl Scaling", 10, 10, 10);
    convert("ball.fbx", file.binary());
    const Model ball = model("ball.fbx");
    const std::size_t last = ball.lod_count() - 1;
    const Exported coarse = exported("ball.fbx", {"--lod", std::to_string(last)});
    double measured = 0.0;
    for (const glm::dvec3& position : art::sphere(10, 24, 32).positions) {
        measured = std::max(measured, least_distance(coarse, position));
    }
    EXPECT_EQ(coarse.triangles(), ball.lod(last).triangles);
    EXPECT_NEAR(ball.lod(last).error, measured, 0.25 * measured);
}

TEST_F(Lods, TheSettingCapsTheirCount) {
    for (const std::size_t count : {1U, 3U}) {
        convert("ball.obj", obj(art::sphere(1, 24, 32)), {"--lods", std::to_string(count)});
        EXPECT_EQ(model("ball.obj").lod_count(), count);
        EXPECT_EQ(mesh("ball.obj").lod_count(), count);
    }
}

TEST_F(Lods, LeaveNoCrackBetweenMaterialsAndKeepEachInItsPlace) {
    const Shape ball = art::sphere(1, 24, 32);
    std::string text = "mtllib paints.mtl\n" + obj({ball.positions, {}, {}});
    for (std::size_t face = 0; face < ball.faces.size(); ++face) {
        text += face == 0 ? "usemtl south\nf" : face == ball.faces.size() / 2 ? "usemtl north\nf" : "f";
        std::for_each(ball.faces[face].begin(), ball.faces[face].end(),
                      [&](int index) { text += fmt::format(" {}", index + 1); });
        text += '\n';
    }
    write("art/paints.mtl", "newmtl south\nKd 1 0 0\nnewmtl north\nKd 0 0 1\n");
    convert("ball.obj", text);
    ASSERT_GE(model("ball.obj").lod_count(), 5U);
    for (std::size_t lod = 1; lod < model("ball.obj").lod_count(); ++lod) {
        const Exported surface = exported("ball.obj", {"--lod", std::to_string(lod)});
        EXPECT_TRUE(is_closed(surface)) << lod;
        for (std::size_t corner = 0; corner < surface.corners.size(); ++corner) {
            ASSERT_GE(surface.corners[corner].position.y * (surface.materials[corner / 3] == "north" ? 1 : -1), -1e-4);
        }
    }
}

TEST_F(Lods, FlatShadedArtIsSimplifiedToo) {
    convert("ball.obj", obj(art::sphere(1, 24, 32)), {"--crease", "0"});
    const Model ball = model("ball.obj");
    EXPECT_LT(ball.lod(ball.lod_count() - 1).triangles, ball.lod(0).triangles / 10);
}

TEST_F(Lods, ATriangleNeverSpansTwoIslandsOfAnAtlas) {
    // Each face is an island of its own, on one of two swatches.
    const Shape ball = art::sphere(1, 32, 48);
    Shape painted;
    for (const std::vector<int>& face : ball.faces) {
        Shape island{.faces = {{}}};
        for (const int corner : face) {
            island.faces[0].push_back(static_cast<int>(island.positions.size()));
            island.positions.push_back(ball.positions[corner]);
            island.uvs.emplace_back(painted.faces.size() % 2 == 0 ? 0.25 : 0.375,
                                    static_cast<double>(painted.faces.size()) / 400);
        }
        painted.add(island);
    }
    convert("ball.obj", obj(painted));
    ASSERT_GE(model("ball.obj").lod_count(), 3U);
    EXPECT_LE(mesh("ball.obj").vertex_count(), painted.positions.size() * 5 / 4);
    const Exported coarse = exported("ball.obj", {"--lod", "2"});
    for (std::size_t corner = 0; corner < coarse.corners.size(); ++corner) {
        ASSERT_EQ(coarse.corners[corner].uv, coarse.corners[corner / 3 * 3].uv);
    }
}

TEST_F(Lods, AHugeFanGetsNoneAndAWarning) {
    EXPECT_THAT(convert("cone.obj", obj(art::lathe(std::vector<glm::dvec2>{{1, 0}, {0, 1}}, 9000))),
                HasSubstr("[lod-skipped]"));
    EXPECT_EQ(model("cone.obj").lod_count(), 1U);
}

TEST_F(Lods, OneErrorHoldsForTheWholeModel) {
    convert("pair.obj",
            art::obj_text({{"Large", art::sphere(1, 24, 32), ""}, {"Small", art::sphere(0.02, 24, 32), ""}}));
    const Model pair = model("pair.obj");
    EXPECT_LT(pair.lod(1).parts[0].mesh_lod, pair.lod(1).parts[1].mesh_lod);
    for (std::size_t lod = 1; lod < pair.lod_count(); ++lod) {
        EXPECT_LT(pair.lod(lod).triangles, pair.lod(lod - 1).triangles);
        for (const Part& part : pair.lod(lod).parts) {
            const Mesh drawn = open_mesh(pair, part.mesh).value();
            // Each is a bound within 5% of the same distance.
            EXPECT_LE(drawn.lod(part.mesh_lod).error, 1.06 * pair.lod(lod).error);
            EXPECT_TRUE(part.mesh_lod + 1 == drawn.lod_count() ||
                        drawn.lod(part.mesh_lod + 1).error >= pair.lod(lod).error);
        }
    }
}

/// A sphere of 528 triangles, one of 48, and an octahedron.
std::array<Shape, 3> artists_rocks() {
    return {art::sphere(1, 12, 24), art::sphere(1, 4, 8), art::sphere(1, 2, 4)};
}

TEST_F(Lods, TheArtistsAreUsedAsTheyAreAndMeasured) {
    const auto rocks = artists_rocks();
    convert("rock.obj",
            art::obj_text({{"Rock_LOD2", rocks[2], ""}, {"Rock_LOD0", rocks[0], ""}, {"rock_lod1", rocks[1], ""}}));
    const Model rock = model("rock.obj");
    ASSERT_EQ(rock.lod_count(), 3U);
    for (std::size_t lod = 0; lod < 3; ++lod) {
        EXPECT_EQ(rock.lod(lod).triangles, rocks[lod].triangulated().faces.size());
        ASSERT_EQ(rock.lod(lod).parts.size(), 1U);
        EXPECT_EQ(rock.node_name(rock.lod(lod).parts[0].node), "Rock_LOD0");
    }
    // The middle of an octahedron's face is 1 / sqrt(3) from its centre.
    // The sphere's own faces are up to 0.02 inside it.
    const double gap = 1 - 1 / std::sqrt(3.0);
    EXPECT_THAT(rock.lod(2).error, AllOf(testing::Gt(gap - 0.02), testing::Lt(1.05 * gap)));
}

TEST_F(Lods, TheArtistsMayStandSideBySide) {
    FbxFile file;
    for (int lod = 0; lod < 3; ++lod) {
        file.set(file.add_mesh(fmt::format("Rock_LOD{}", lod), artists_rocks()[lod]), "Lcl Translation", 5 + 3 * lod, 0,
                 0);
    }
    convert("rock.fbx", file.binary());
    EXPECT_TRUE(has_bounds(exported("rock.fbx", {"--lod", "2"}), {4, -1, -1}, {6, 1, 1}));
}

TEST_F(Lods, AnArtistsThatIsNoSmallerIsLeftOutWithAWarning) {
    const auto rocks = artists_rocks();
    EXPECT_THAT(
        convert("rock.obj",
                art::obj_text({{"Rock_LOD0", rocks[1], ""}, {"Rock_LOD1", rocks[0], ""}, {"Rock_LOD2", rocks[2], ""}})),
        AllOf(HasSubstr("'Rock_LOD1'"), HasSubstr("[lod-order]")));
    EXPECT_EQ(model("rock.obj").lod_count(), 2U);
}

} // namespace
} // namespace kiln::test
