#include "kiln/walking.hpp"
#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

/// By cutting the triangle with each of the cuboid's six faces, and seeing whether any is left.
bool touches(const Cuboid& cuboid, const Corners& triangle, double margin) {
    std::vector<glm::dvec3> polygon(3);
    std::transform(triangle.begin(), triangle.end(), polygon.begin(), [&](const glm::dvec3& corner) {
        return glm::conjugate(glm::dquat(cuboid.rotation)) * (corner - glm::dvec3(cuboid.centre));
    });
    for (int face = 0; face < 6 && !polygon.empty(); ++face) {
        const auto depth = [&](const glm::dvec3& point) {
            return cuboid.half[face % 3] + margin + (face < 3 ? 1 : -1) * point[face % 3];
        };
        std::vector<glm::dvec3> kept;
        for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
            const glm::dvec3 from = polygon[corner];
            const glm::dvec3 to = polygon[(corner + 1) % polygon.size()];
            kept.insert(kept.end(), depth(from) >= 0 ? 1 : 0, from);
            if ((depth(from) >= 0) != (depth(to) >= 0)) {
                kept.push_back(glm::mix(from, to, depth(from) / (depth(from) - depth(to))));
            }
        }
        polygon = kept;
    }
    return !polygon.empty();
}

constexpr double slack = 2e-3;

/// Copies of a lumpy ball, turned, stretched and mirrored, whose triangles are also known from the source.
class Collision : public Game {
protected:
    Collision() {
        Shape ball = art::sphere(1, 7, 9).triangulated();
        for (glm::dvec3& position : ball.positions) {
            position *= dice.between(0.6, 1.4);
        }
        write("art/ball.obj", obj(ball));
        build();
        for (int copy = 0; copy < 5; ++copy) {
            const Transform transform{random_point(dice, 2.5), random_turn(),
                                      (glm::abs(random_point(dice, 1.2)) + 0.4F) * (copy == 0 ? -1.0F : 1.0F)};
            const InstanceId id = world.scene().add(load<Model>("ball.obj.kmodel"));
            std::ignore = world.bounds();
            world.scene().set_transform(id, transform);
            const Shape own = ball.transformed(to_matrix(transform));
            for (const std::vector<int>& face : own.faces) {
                triangles.emplace_back(id,
                                       Corners{own.positions[face[0]], own.positions[face[1]], own.positions[face[2]]});
            }
        }
    }

    glm::quat random_turn() {
        const auto angle = static_cast<float>(dice.between(0, 6));
        return glm::angleAxis(angle, random_direction(dice));
    }

    Cuboid random_cuboid() {
        Cuboid cuboid;
        cuboid.centre = random_point(dice, 3.5);
        cuboid.half = glm::abs(random_point(dice, 0.7));
        cuboid.rotation = dice.below(2) == 0 ? cuboid.rotation : random_turn();
        return cuboid;
    }

    [[nodiscard]] std::set<std::uint32_t> touched_by(const Cuboid& cuboid, double margin) const {
        std::set<std::uint32_t> indices;
        for (const auto& [id, triangle] : triangles) {
            if (glm::distance(glm::vec3(triangle[0]), cuboid.centre) < 4 && touches(cuboid, triangle, margin)) {
                indices.insert(id.index);
            }
        }
        return indices;
    }

    Dice dice;
    World world{cache};
    std::vector<std::pair<InstanceId, Corners>> triangles;
};

TEST_F(Collision, RaysHitWhatTestingEachTriangleHits) {
    ASSERT_FALSE(mesh("ball.obj").tree().empty());
    int hits = 0;
    for (int round = 0; round < 300; ++round) {
        const Ray ray{random_point(dice, 3), random_direction(dice), round % 2 == 0 ? 2 : Ray().length};
        std::pair<double, InstanceId> best(INFINITY, {});
        for (const auto& [id, triangle] : triangles) {
            best = distance_to(ray, triangle) < best.first ? std::pair(distance_to(ray, triangle), id) : best;
        }
        const std::optional<Hit> hit = world.raycast(ray);
        ASSERT_EQ(hit ? hit->instance : InstanceId(), best.second);
        if (hit) {
            ++hits;
            EXPECT_NEAR(hit->distance, best.first, slack);
            EXPECT_LT(glm::dot(hit->normal, ray.direction), 0);
        }
    }
    EXPECT_GT(hits, 40);
}

TEST_F(Collision, CuboidsOverlapWhatClippingEachTriangleFinds) {
    std::size_t count = 0;
    for (int round = 0; round < 100; ++round) {
        const Cuboid cuboid = random_cuboid();
        std::set<std::uint32_t> found;
        for (const InstanceId id : world.overlaps(cuboid)) {
            found.insert(id.index);
        }
        EXPECT_THAT(found, AllOf(testing::IsSupersetOf(touched_by(cuboid, -slack)),
                                 testing::IsSubsetOf(touched_by(cuboid, slack))));
        count += found.size();
    }
    EXPECT_GT(count, 15U);
}

TEST_F(Collision, ASweepEndsWhereItFirstTouches) {
    int hits = 0;
    for (int round = 0; round < 40; ++round) {
        const Cuboid start = random_cuboid();
        const glm::vec3 motion = random_point(dice, 2) - start.centre;
        if (!touched_by(start, slack).empty()) {
            continue;
        }
        const std::optional<Hit> hit = world.sweep(start, motion);
        Cuboid moved = start;
        for (int step = 1; step <= 8; ++step) {
            moved.centre = start.centre + glm::normalize(motion) * (hit ? hit->distance : glm::length(motion)) *
                                              (static_cast<float>(step) / 8);
            EXPECT_THAT(touched_by(moved, -slack), IsEmpty());
        }
        EXPECT_TRUE(!hit || touched_by(moved, slack).contains(hit->instance.index));
        hits += hit ? 1 : 0;
    }
    EXPECT_GT(hits, 10);
}

class Bodies : public Game {
protected:
    InstanceId block(const glm::vec3& low, const glm::vec3& high, const glm::quat& rotation = {1, 0, 0, 0}) {
        return world.scene().add(load<Model>("cube.obj.kmodel"), {low, rotation, high - low});
    }

    /// In 60 steps, with gravity. Returns the middle of its soles.
    glm::vec3 walked(glm::vec3 feet, const glm::vec3& way) {
        for (int step = 0; step < 60; ++step) {
            feet += walk(world, {feet - glm::vec3(0.3F, 0, 0.3F), feet + glm::vec3(0.3F, 1.8F, 0.3F)},
                         way / 60.0F - glm::vec3(0, 0.1F, 0))
                        .motion;
        }
        return feet;
    }

    static auto is_near(const glm::vec3& point) {
        return testing::ResultOf([point](const glm::vec3& other) { return glm::distance(point, other); },
                                 testing::Lt(0.02F));
    }

    World world{cache};
};

TEST_F(Bodies, ThousandsAddedAtOnceAreEachFound) {
    build();
    std::vector<std::pair<glm::vec3, InstanceId>> blocks;
    blocks.reserve(5000);
    for (int index = 0; index < 5000; ++index) {
        const glm::vec3 low(glm::ivec3(index % 71, 0, index / 71) * 2);
        blocks.emplace_back(low, block(low, low + 1.0F));
    }
    for (const auto& [low, id] : blocks) {
        const std::optional<Hit> hit = world.raycast({low + glm::vec3(0.3F, 5, 0.6F), {0, -1, 0}});
        ASSERT_EQ(hit ? hit->instance : InstanceId(), id);
    }
}

TEST_F(Bodies, AnAnimatedMeshIsHitInItsPresentPose) {
    write("art/arm.fbx", Arm().file.binary());
    build();
    const InstanceId arm = world.scene().add(load<Model>("arm.fbx.kmodel"), {.translation = {10, 0, 0}});
    const Ray at_top{{10, 1.9F, 5}, {0, 0, -1}};
    const Box at_tip = Box{Arm::tip(90), Arm::tip(90)}.grown(glm::vec3(0.02F));
    const Cuboid bent(at_tip, moved(10, 0, 0));
    EXPECT_NEAR(world.raycast(at_top).value().distance, 4.9, 1e-3);
    EXPECT_THAT(world.overlaps(bent).size(), 0);
    ASSERT_TRUE(world.scene().animator(arm).bind(load<AnimationSet>("arm.fbx.kanim")));
    ASSERT_TRUE(world.scene().animator(arm).play("Bend", {.loop = false}));
    world.update(2);
    EXPECT_FALSE(world.raycast(at_top));
    EXPECT_THAT(world.overlaps(bent).size(), 1);
}

TEST_F(Bodies, AFilterLeavesOutLayersTheAskerAndWhatIsHidden) {
    build();
    const InstanceId first = block({0, 0, 2}, {1, 1, 3});
    const InstanceId second = block({0, 0, 0}, {1, 1, 1});
    const Ray ray{{0.4F, 0.5F, 5}, {0, 0, -1}};
    EXPECT_EQ(world.raycast(ray)->instance, first);
    EXPECT_EQ(world.raycast(ray, {.ignored = first})->instance, second);
    world.set_layers(first, layers::game);
    EXPECT_EQ(world.raycast(ray)->instance, second);
    EXPECT_EQ(world.raycast(ray, {layers::game})->instance, first);
    world.scene().set_visible(second, false);
    EXPECT_FALSE(world.raycast(ray));
    world.scene().remove(first);
    EXPECT_FALSE(world.raycast(ray, {layers::all}));
}

TEST_F(Bodies, AMeshThatIsMissingLeavesTheOthersOfItsModelSolid) {
    write("art/two.obj", "o gone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no wall\nv 5 0 0\nv 7 0 0\nv 5 2 0\nf 4 5 6\n");
    build();
    std::filesystem::remove(path("out/two.obj.0.kmesh"));
    world.scene().add(load<Model>("two.obj.kmodel"));
    EXPECT_TRUE(world.raycast({{0.2F, 0.2F, 3}, {0, 0, -1}}).value().is_bounding_box);
    EXPECT_NEAR(world.raycast({{5.2F, 0.2F, 3}, {0, 0, -1}}).value().distance, 3, 1e-5);
}

TEST_F(Bodies, WhatOverlapsLastsThroughAWalkAndAnEmptyBoxTouchesNothing) {
    build();
    const InstanceId first = block({0, 0, 0}, {1, 1, 1});
    const InstanceId second = block({2, 0, 0}, {3, 1, 1});
    block({8, -1, -2}, {12, 0.1F, 2});
    const std::span<const InstanceId> found = world.overlaps(Box{{0.5F, 0.5F, 0.5F}, {2.5F, 2, 2}});
    std::ignore = walked({10, 0, 0}, {});
    EXPECT_THAT(std::vector(found.begin(), found.end()), testing::UnorderedElementsAre(first, second));
    EXPECT_TRUE(world.touches(Box{{-1, -1, -1}, {0.1F, 0.1F, 0.1F}}));
    EXPECT_FALSE(world.touches(Box()));
}

TEST_F(Bodies, AWallIsAWallHoweverSteepAFloorMayBe) {
    build();
    block({2, 0, -5}, {3, 3, 5});
    const Walk done = walk(world, {{0, 1, 0}, {1, 2, 1}}, {2, 0, 2}, {.steepest = 90});
    EXPECT_TRUE(done.wall);
    EXPECT_THAT(done.motion, is_near({1, 0, 2}));
}

TEST_F(Bodies, AWalkerSlidesAlongAWallAndStopsInACorner) {
    build();
    block({-20, -1, -20}, {20, 0, 20});
    block({2, 0, -20}, {3, 3, 0});
    block({2, 0, 0}, {3, 3, 20});
    block({-20, 0, 8}, {20, 3, 9});
    EXPECT_THAT(walked({0, 0.5F, -3}, {6, 0, 6}), is_near({1.7F, 0, 3}));
    EXPECT_THAT(walked({0, 0, 0}, {600, 0, 900}), is_near({1.7F, 0, 7.7F}));
}

TEST_F(Bodies, AWalkerClimbsStepsButNoLedgeOrCliff) {
    build();
    block({-20, -1, -20}, {20, 0, 20});
    for (const float step : {1.0F, 2.0F, 3.0F}) {
        block({step, 0, -1}, {9, 0.3F * step, 1});
    }
    block({1, 0, 4}, {9, 0.5F, 6});
    block({1, 0, 9}, {11, 0.001F, 11}, glm::angleAxis(glm::radians(30.0F), glm::vec3(0, 0, 1)));
    block({1, 0, 14}, {11, 0.001F, 16}, glm::angleAxis(glm::radians(65.0F), glm::vec3(0, 0, 1)));
    EXPECT_THAT(walked({0, 0, 0}, {5, 0, 0}), is_near({5, 0.9F, 0}));
    EXPECT_THAT(walked({5, 0.91F, 0}, {-5, 0, 0}), is_near({0, 0, 0}));
    EXPECT_THAT(walked({0, 0, 5}, {5, 0, 0}), is_near({0.7F, 0, 5}));
    const glm::vec3 on_ramp = walked({0, 0, 10}, {5, 0, 0});
    EXPECT_GT(on_ramp.x, 3.5);
    EXPECT_NEAR(on_ramp.y, (on_ramp.x - 0.7) * std::tan(glm::radians(30.0)), 0.02);
    EXPECT_THAT(walked({0, 0, 15}, {5, 0, 0}), is_near({0.7F, 0, 15}));
}

TEST_F(Bodies, AWalkerCrossesASillUnderALowLintel) {
    build();
    block({-20, -1, -20}, {20, 0, 20});
    block({2, 0, -2}, {2.2F, 0.01F, 2});
    block({2, 2, -2}, {2.2F, 3, 2});
    EXPECT_THAT(walked({0, 0, 0}, {5, 0, 0}), is_near({5, 0, 0}));
}

TEST_F(Bodies, AWalkerComesOutOfTerrainThatHasRisenAroundIt) {
    world.set_terrain(Terrain::create({1, 1}, {0})->placed({{-5, 0, -5}, {5, 1, 5}}));
    EXPECT_THAT(walked({0, -1.2F, 0}, {}), is_near({0, 0, 0}));
}

TEST_F(Bodies, AWalkerKeepsToTheTerrain) {
    world.set_terrain(Terrain::create({3, 2}, {0, 65535, 0, 0, 65535, 0})->placed({{0, 0, -5}, {10, 1, 5}}));
    const glm::vec3 end = walked({1, 0.2F, 0}, {7, 0, 1});
    EXPECT_NEAR(end.x, 8, 0.2);
    EXPECT_NEAR(end.y, (10.3 - end.x) / 5, 0.01);
}

} // namespace
} // namespace kiln::test
