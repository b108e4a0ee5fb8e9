// Triangulation, normals and tangents.

#include <cmath>
#include <numbers>
#include <numeric>

#include "cook/mesh/normals.hpp"
#include "cook/mesh/tangents.hpp"
#include "support/exported.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace kiln::test {
namespace {

using pipeline::SourceMesh;

SourceMesh source_of(const Shape& shape) {
    SourceMesh mesh{.positions = shape.positions};
    for (const std::vector<int>& face : shape.faces) {
        mesh.corners.insert(mesh.corners.end(), face.begin(), face.end());
        mesh.end_face(0);
    }
    if (!shape.uvs.empty()) {
        mesh.uvs[0] = {{shape.uvs.begin(), shape.uvs.end()}, mesh.corners};
    }
    return mesh;
}

Shape polygon(const std::vector<glm::dvec2>& points) {
    Shape shape{.faces = {std::vector<int>(points.size())}};
    std::iota(shape.faces[0].begin(), shape.faces[0].end(), 0);
    for (const glm::dvec2& point : points) {
        shape.positions.emplace_back(point, 0.0);
    }
    return shape;
}

/// The triangles' count and the sum of their areas, which is too large if any of them overlap or lie outside.
std::pair<std::size_t, double> split(const Shape& shape) {
    const SourceMesh mesh = source_of(shape);
    const std::vector<std::uint32_t> corners = pipeline::triangulate(mesh).corners;
    const auto point = [&](std::size_t index) { return mesh.positions[mesh.corners[corners[index]]]; };
    double area = 0.0;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        area += glm::length(glm::cross(point(first + 1) - point(first), point(first + 2) - point(first))) / 2;
    }
    return {corners.size() / 3, area};
}

TEST(Triangulation, FillsAnyStarShapedPolygonExactlyInAnyPlane) {
    check_property([] {
        const auto count = *rc::gen::inRange<std::size_t>(4, 60);
        const auto radii = *rc::gen::container<std::vector<int>>(count, rc::gen::resize(100, rc::gen::inRange(1, 20)));
        const double step = 2 * std::numbers::pi / static_cast<double>(count);
        std::vector<glm::dvec2> points;
        double area = 0.0;
        for (std::size_t index = 0; index < count; ++index) {
            const double angle = step * static_cast<double>(index);
            points.emplace_back(radii[index] * std::cos(angle), radii[index] * std::sin(angle));
            area += radii[index] * radii[(index + 1) % count] * std::sin(step) / 2;
        }
        const glm::dmat4 plane = turned(0, *rc::gen::inRange(0, 360)) * turned(1, *rc::gen::inRange(0, 360));
        const auto result = split(polygon(points).transformed(plane));
        RC_ASSERT(result.first == count - 2);
        RC_ASSERT(std::abs(result.second - area) < 1e-9 * area);
    });
}

TEST(Triangulation, UsesPointsAlongStraightEdges) {
    EXPECT_EQ(split(polygon({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {0, 2}})), std::pair(std::size_t{5}, 6.0));
    EXPECT_EQ(split(polygon({{0, 0}, {1, 0}, {2, 0}, {1, 1}})), std::pair(std::size_t{2}, 1.0));
}

TEST(Triangulation, LeavesOpenAHoleThatABridgeLeadsTo) {
    EXPECT_EQ(split(polygon({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}})).second,
              8.0);
}

TEST(Triangulation, SplitsACombOfManyTeeth) {
    constexpr int teeth = 10000;
    std::vector<glm::dvec2> points = {{2 * teeth, -1}};
    for (int tooth = teeth; tooth > 0; --tooth) {
        points.insert(points.end(), {{2 * tooth, 0}, {2 * tooth - 1, 5}});
    }
    points.insert(points.end(), {{0, 0}, {0, -1}});
    EXPECT_NEAR(split(polygon(points)).second, 7.0 * teeth, 1e-6);
}

TEST(Triangulation, DropsFacesWithNoArea) {
    EXPECT_EQ(
        split({{{0, 0, 0}, {0.1, 0.1, 0.1}, {0.3, 0.3, 0.3}, {1, 0, 0}}, {}, {{0, 1, 2}, {0, 0, 3}, {0, 1, 2, 1, 0}}})
            .first,
        0U);
}

/// The normal at the first corner of an open prism, whose position is on the Z axis.
glm::dvec3 prism_normal(int sides, double crease) {
    SourceMesh mesh = source_of(art::lathe(std::vector<glm::dvec2>{{1, 0}, {1, 1}}, sides));
    pipeline::complete_normals(mesh, crease);
    return mesh.normals.at(0, {});
}

TEST(Normals, AreSharedUpToTheCreaseAngle) {
    EXPECT_TRUE(is_near(prism_normal(8, 60), {0, 0, 1}));
    EXPECT_TRUE(is_near(prism_normal(6, 60), {0, 0, 1}));
    EXPECT_TRUE(is_near(prism_normal(4, 60), glm::normalize(glm::dvec3(1, 0, 1))));
    EXPECT_TRUE(is_near(prism_normal(4, 100), {0, 0, 1}));
}

TEST(Normals, DoNotDependOnHowFacesAreSplitOrOnSeams) {
    SourceMesh mesh = source_of(cube().triangulated());
    pipeline::complete_normals(mesh, 180);
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        EXPECT_TRUE(is_near(mesh.normals.at(corner, {}), glm::normalize(mesh.positions[mesh.corners[corner]] - 0.5)));
    }
}

TEST(Normals, TheFilesAreKeptAndOnlyBrokenOnesMade) {
    SourceMesh mesh = source_of(art::quad());
    mesh.normals = {{{0, 3, 4}, {0, 0, 0}, {std::nanf(""), 0, 0}}, {0, 1, 2, pipeline::no_index}};
    pipeline::complete_normals(mesh, 60);
    EXPECT_TRUE(is_near(mesh.normals.at(0, {}), {0, 0.6, 0.8}));
    for (std::size_t corner = 1; corner < 4; ++corner) {
        EXPECT_TRUE(is_near(mesh.normals.at(corner, {}), {0, 0, 1}));
    }
}

SourceMesh with_tangents(const Shape& shape, const pipeline::TangentSpaces& spaces = {}) {
    SourceMesh mesh = source_of(shape);
    pipeline::complete_normals(mesh, 60);
    pipeline::complete_tangents(mesh, pipeline::triangulate(mesh), spaces);
    return mesh;
}

TEST(Tangents, FollowATextureTransformThatTurnsOrMirrors) {
    const Shape flat = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 0}, {1, 0}, {0, 1}}, {{0, 1, 2}}};
    EXPECT_EQ(with_tangents(flat, {{0, {.turn = {-1, 0, 0, 1}}}}).tangents.at(0, {}), glm::vec4(-1, 0, 0, -1));
    EXPECT_EQ(with_tangents(flat, {{0, {.turn = {0, 1, -1, 0}}}}).tangents.at(0, {}), glm::vec4(0, 1, 0, 1));
}

TEST(Tangents, FollowUAndTurnOverWhereUvsAreMirrored) {
    // Two quads side by side, with u running 0, 1, 0.
    const SourceMesh mesh = with_tangents({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
                                           {{0, 0}, {1, 0}, {0, 0}, {0, 1}, {1, 1}, {0, 1}},
                                           {{0, 1, 4, 3}, {1, 2, 5, 4}}});
    for (std::size_t corner = 0; corner < 8; ++corner) {
        EXPECT_EQ(mesh.tangents.at(corner, {}), corner < 4 ? glm::vec4(1, 0, 0, 1) : glm::vec4(-1, 0, 0, -1));
    }
}

TEST(Tangents, GoRoundASphere) {
    Shape ball = art::sphere(1, 24, 48);
    for (const glm::dvec3& position : ball.positions) {
        ball.uvs.emplace_back(std::atan2(position.x, position.z), position.y);
    }
    const SourceMesh mesh = with_tangents(ball);
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        if (const glm::dvec3 position = mesh.positions[mesh.corners[corner]]; position.z > 0.3) {
            ASSERT_TRUE(is_near(glm::vec3(mesh.tangents.at(corner, {})),
                                glm::normalize(glm::dvec3(position.z, 0, -position.x)), 0.01));
        }
    }
}

TEST(Tangents, AreAcrossTheNormalEvenWithoutUvArea) {
    Shape flat = art::quad();
    flat.uvs.assign(4, {0.5, 0.5});
    const glm::vec4 tangent = with_tangents(flat).tangents.at(0, {});
    EXPECT_FLOAT_EQ(glm::length(glm::vec2(tangent)), 1.0F);
}

} // namespace
} // namespace kiln::test
