#include <algorithm>
#include <set>

#include "format/writing.hpp"
#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class MeshletCooking : public Workspace {
protected:
    [[nodiscard]] Mesh cook_ball() const {
        std::string text = obj(art::sphere(1, 24, 32));
        text.insert(text.find("\nf ", text.size() * 3 / 4), "\nusemtl north");
        convert("ball.obj", text, {"--meshlets"});
        return mesh("ball.obj");
    }
};

std::array<std::uint32_t, 3> corners_of(const Meshlets& lists, const Meshlet& meshlet, std::size_t triangle) {
    const auto vertex = [&](std::size_t corner) {
        return lists.vertices[meshlet.first_vertex + lists.triangles[meshlet.first_corner + 3 * triangle + corner]];
    };
    return {vertex(0), vertex(1), vertex(2)};
}

TEST_F(MeshletCooking, GivesEachLodsTrianglesOnceWithTheirSlots) {
    const Mesh ball = cook_ball();
    ASSERT_EQ(ball.slot_count(), 2U);
    for (std::size_t lod = 0; lod < ball.lod_count(); ++lod) {
        std::array<std::multiset<std::pair<std::uint32_t, std::array<std::uint32_t, 3>>>, 2> triangles;
        const auto add = [&](std::size_t side, std::uint32_t slot, std::array<std::uint32_t, 3> corners) {
            std::ranges::rotate(corners, std::ranges::min_element(corners));
            triangles[side].emplace(slot, corners);
        };
        for (std::uint32_t slot = 0; slot < 2; ++slot) {
            const IndexRange range = ball.lod(lod).ranges[slot];
            for (std::size_t first = range.first; first < range.first + range.count; first += 3) {
                add(0, slot, {ball.index(first), ball.index(first + 1), ball.index(first + 2)});
            }
        }
        const Meshlets lists = ball.meshlets(lod);
        for (const Meshlet& meshlet : lists.meshlets) {
            EXPECT_TRUE(meshlet.vertex_count <= 64 && meshlet.triangle_count <= 124 && meshlet.first_corner % 4 == 0);
            for (std::size_t triangle = 0; triangle < meshlet.triangle_count; ++triangle) {
                add(1, meshlet.slot, corners_of(lists, meshlet, triangle));
            }
        }
        EXPECT_TRUE(triangles[0] == triangles[1]) << lod;
    }
}

TEST_F(MeshletCooking, SpheresHoldTheVerticesAndConesCullOnlyBackFaces) {
    const Mesh ball = cook_ball();
    const VertexStream positions = *ball.find_stream(Attribute::Position);
    const Meshlets lists = ball.meshlets(0);
    Dice dice(2);
    int culled = 0;
    for (const Meshlet& meshlet : lists.meshlets) {
        for (int round = 0; round < 20; ++round) {
            const glm::vec3 eye(glm::dvec3{dice.between(-5, 5), dice.between(-5, 5), dice.between(-5, 5)});
            culled += meshlet.faces_away_from(eye) ? 1 : 0;
            for (std::size_t triangle = 0; triangle < meshlet.triangle_count; ++triangle) {
                const auto [a, b, c] = corners_of(lists, meshlet, triangle);
                const glm::vec3 origin = positions[a];
                const glm::vec3 front = glm::cross(glm::vec3(positions[b]) - origin, glm::vec3(positions[c]) - origin);
                ASSERT_LE(glm::distance(origin, meshlet.centre), meshlet.radius);
                ASSERT_FALSE(meshlet.faces_away_from(eye) && glm::dot(front, eye - origin) > 1e-6F);
            }
        }
    }
    EXPECT_GT(culled, 2 * std::ssize(lists.meshlets));
}

TEST_F(MeshletCooking, IsOffByDefaultAndSurvivesACompressedPack) {
    convert("ball.obj", obj(art::sphere(1, 24, 32)));
    EXPECT_THAT(mesh("ball.obj").meshlets(0).meshlets, IsEmpty());
    EXPECT_THAT(cook_ball().meshlets(0).meshlets, Not(IsEmpty()));
    ASSERT_EQ(kiln({"pack", "out", "-o", "all.kpack", "--compress"}).status, 0);
    ASSERT_EQ(kiln({"unpack", "all.kpack", "-o", "again"}).status, 0);
    EXPECT_TRUE(read("again/ball.obj.0.kmesh") == read("out/ball.obj.0.kmesh"));
}

TEST_F(MeshletCooking, ADamagedMeshletIsRefused) {
    const Mesh ball = cook_ball();
    const Meshlets lists = ball.meshlets(0);
    for (const void* target :
         {static_cast<const void*>(&lists.meshlets[1].first_vertex), static_cast<const void*>(&lists.meshlets[1].slot),
          static_cast<const void*>(&lists.vertices[5]), static_cast<const void*>(&lists.triangles[4])}) {
        std::vector<std::byte> bytes(ball.file().bytes().begin(), ball.file().bytes().end() - 32);
        std::fill_n(bytes.begin() + (static_cast<const std::byte*>(target) - ball.file().bytes().data()), 4,
                    std::byte{0xF0});
        const Result<Mesh> opened = Mesh::open(Blob::from_vector(format::seal(bytes), "damaged"));
        ASSERT_FALSE(opened);
        EXPECT_THAT(opened.error().message(), HasSubstr("a meshlet"));
    }
}

} // namespace
} // namespace kiln::test
