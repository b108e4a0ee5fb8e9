#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

constexpr Box land{{-30, 2, 10}, {50, 14, 70}};

int hills(int x, int z) {
    return static_cast<int>(32000 + 20000 * std::sin(x / 19.0) * std::cos(z / 13.0)) + (x * 7919 + z * 104729) % 400;
}

Terrain hilly(glm::uvec2 samples) {
    std::vector<std::uint16_t> values(std::size_t{samples.x} * samples.y);
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        values[index] =
            static_cast<std::uint16_t>(hills(static_cast<int>(index % samples.x), static_cast<int>(index / samples.x)));
    }
    return Terrain::create(samples, values)->placed(land);
}

std::vector<Corners> all_triangles(glm::ivec2 samples) {
    const auto at = [samples](int x, int z) {
        return glm::dvec3(land.min) + glm::dvec3(land.size()) * glm::dvec3(x / (samples.x - 1.0), hills(x, z) / 65535.0,
                                                                           z / (samples.y - 1.0));
    };
    std::vector<Corners> triangles;
    for (int cell = 0; cell < (samples.x - 1) * (samples.y - 1); ++cell) {
        const int x = cell % (samples.x - 1);
        const int z = cell / (samples.x - 1);
        triangles.insert(triangles.end(),
                         {{at(x, z), at(x + 1, z + 1), at(x + 1, z)}, {at(x, z), at(x, z + 1), at(x + 1, z + 1)}});
    }
    return triangles;
}

std::pair<double, glm::dvec3> nearest(const Ray& ray, const std::vector<Corners>& triangles) {
    std::pair<double, glm::dvec3> best(INFINITY, {});
    for (const Corners& one : triangles) {
        if (const double distance = distance_to(ray, one); distance < best.first) {
            best = {distance, glm::normalize(glm::cross(one[1] - one[0], one[2] - one[0]))};
        }
    }
    return best;
}

TEST(Terrain, AnswersAsItsTrianglesDoAtAnySize) {
    Dice dice;
    for (const glm::ivec2 samples : {glm::ivec2(2, 2), {33, 3}, {34, 41}, {70, 9}}) {
        const Terrain terrain = hilly(samples);
        const std::vector<Corners> triangles = all_triangles(samples);
        int hits = 0;
        for (int round = 0; round < 40; ++round) {
            const glm::vec3 origin = land.centre() + random_point(dice, 0.499) * land.size() * glm::vec3(1, 3, 1);
            const auto [drop, normal] = nearest({{origin.x, 100, origin.z}, {0, -1, 0}}, triangles);
            EXPECT_NEAR(terrain.height(origin.x, origin.z), 100 - drop, 1e-4);
            EXPECT_LT(glm::distance(glm::dvec3(terrain.normal(origin.x, origin.z)), normal), 1e-4);
            const Ray ray{origin, random_direction(dice), round % 2 == 0 ? 25 : Ray().length};
            const std::optional<Hit> hit = terrain.raycast(ray);
            const double expected = nearest(ray, triangles).first;
            ASSERT_EQ(hit.has_value(), expected < INFINITY);
            hits += hit ? 1 : 0;
            EXPECT_NEAR(hit ? hit->distance : 0, hit ? expected : 0, 1e-3);
        }
        EXPECT_GT(hits, 4);
    }
}

TEST(Terrain, OfOneSampleIsFlat) {
    EXPECT_FLOAT_EQ(Terrain::create({1, 1}, {65535})->placed(land).height(0, 1000), 14);
    EXPECT_FALSE(Terrain::create({2, 2}, {1, 2, 3}));
}

TEST(Terrain, ChangesAloneWhateverSharesItsHeights) {
    const Terrain first = hilly({40, 40});
    Terrain second = first;
    ASSERT_TRUE(second.set_heights({0, 0, 1, 1}, std::array<std::uint16_t, 1>{0}));
    EXPECT_FLOAT_EQ(second.height(-30, 10), 2);
    EXPECT_NEAR(first.height(-30, 10), 2 + 12 * hills(0, 0) / 65535.0, 1e-5);
    EXPECT_FALSE(second.set_heights({40, 0, 1, 1}, std::array<std::uint16_t, 1>{0}));
}

class TerrainInWorld : public Game {
protected:
    /// All that is drawn from there, whichever way it lies.
    std::vector<Corners> drawn_from(World& world, const glm::vec3& eye) {
        View view(Camera{.position = eye, .size = {300, 200}});
        view.planes.fill({0, 0, 0, 1});
        world.collect(view, list);
        std::vector<Corners> triangles;
        for (const DrawBatch& batch : list.batches()) {
            const Mesh& chunk = *batch.mesh.resource;
            const VertexStream positions = *chunk.find_stream(Attribute::Position);
            const IndexRange range = chunk.lod(0).ranges[0];
            for (std::size_t first = range.first; first < range.first + range.count; first += 3) {
                triangles.push_back({positions[chunk.index(first)], positions[chunk.index(first + 1)],
                                     positions[chunk.index(first + 2)]});
            }
        }
        return triangles;
    }
};

TEST_F(TerrainInWorld, IsDrawnWithNoCracksAndCoarserFarAway) {
    World world(cache);
    world.set_terrain(hilly({210, 141}));
    for (const glm::vec3 eye : {glm::vec3(-28, 12, 12), {10, 9, 40}, {10, 900, 40}}) {
        const std::vector<Corners> triangles = drawn_from(world, eye);
        std::vector<std::array<double, 6>> edges;
        double area = 0;
        for (const Corners& one : triangles) {
            area += glm::cross(one[1] - one[0], one[2] - one[0]).y / 2;
            for (std::size_t edge = 0; edge < 3; ++edge) {
                edges.push_back(std::bit_cast<std::array<double, 6>>(std::array{one[edge], one[(edge + 1) % 3]}));
            }
        }
        std::sort(edges.begin(), edges.end());
        for (const auto& [x0, y0, z0, x1, y1, z1] : edges) {
            const bool on_border = (x0 == x1 && std::abs(x0 - 10) > 39.99) || (z0 == z1 && std::abs(z0 - 40) > 29.99);
            ASSERT_TRUE(on_border || std::binary_search(edges.begin(), edges.end(), std::array{x1, y1, z1, x0, y0, z0}))
                << x0 << " " << z0;
        }
        EXPECT_NEAR(area, 80 * 60, 0.01);
        EXPECT_LT(triangles.size(), eye.y > 100 ? 2 * 209 * 140 / 16 : 2 * 209 * 140);
        if (eye.y < 100) {
            EXPECT_NEAR(eye.y - nearest({eye + glm::vec3(0.1F, 50, 0.2F), {0, -1, 0}}, triangles).first + 50,
                        world.terrain()->height(eye.x + 0.1F, eye.z + 0.2F), 1e-4);
        }
    }
}

TEST_F(TerrainInWorld, OutlastsTheEmptyingOfTheScene) {
    World world(cache);
    world.set_terrain(hilly({81, 61}));
    const glm::vec3 eye(2, 20, 42);
    const std::size_t before = drawn_from(world, eye).size();
    for (const InstanceId id : world.scene().children()) {
        world.scene().remove(id);
    }
    EXPECT_EQ(drawn_from(world, eye).size(), before);
}

TEST_F(TerrainInWorld, IsDrawnAnewWhereItsHeightsChange) {
    World world(cache);
    world.set_terrain(hilly({81, 61}));
    const glm::vec3 eye(2.1F, 20, 42.05F);
    std::ignore = drawn_from(world, eye);
    ASSERT_TRUE(world.set_heights({31, 31, 3, 3}, std::vector<std::uint16_t>(9, 65535)));
    EXPECT_NEAR(nearest({eye, {0, -1, 0}}, drawn_from(world, eye)).first, 6, 1e-4);
}

TEST_F(TerrainInWorld, ComesFromEightOrSixteenBitsAndIsSharedInTheCache) {
    write("art/fine.png", height_png(3, 2, [](int x, int z) { return 1000 * x + z; }));
    write("art/coarse.png", png(paint(3, 2, [](int x, int) { return texel(51 * x, 51 * x, 51 * x); })));
    write("art/fine.level.toml", "terrain = { heightmap = 'fine.png', size = [2, 65535, 1] }");
    write("art/coarse.level.toml", "terrain = { heightmap = 'coarse.png', size = [2, 10, 1], position = [0, 5, 0] }");
    build();
    const World fine = load_world(cache, "fine.level.toml");
    EXPECT_FLOAT_EQ(fine.terrain()->height(1, 0.5F), 2001);
    EXPECT_FLOAT_EQ(load_world(cache, "coarse.level.toml").terrain()->height(0.5F, 0), 8);
    EXPECT_EQ(fine.terrain()->values().data(), load<Terrain>("fine.png.height.ktex")->values().data());
}

} // namespace
} // namespace kiln::test
