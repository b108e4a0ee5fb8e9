#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Meshes = Workspace;

VertexFormat format_of(const Mesh& mesh, Attribute attribute) {
    return mesh.find_stream(attribute).value().format;
}

TEST_F(Meshes, EqualCornersAreWelded) {
    convert("cube.obj", obj(cube().triangulated()));
    EXPECT_EQ(mesh("cube.obj").vertex_count(), 24U);
    EXPECT_EQ(mesh("cube.obj").index_size(), 2U);
}

TEST_F(Meshes, RoundCoordinatesStayExactInSixteenBits) {
    convert("wall.obj", obj(art::box({-2, 0, -0.25}, {2, 4, 0.125})));
    EXPECT_EQ(format_of(mesh("wall.obj"), Attribute::Position), VertexFormat::Uint16x4);
    EXPECT_TRUE(has_bounds(exported("wall.obj"), {-2, 0, -0.25}, {2, 4, 0.125}, 0.0));
}

TEST_F(Meshes, NoVertexMovesMoreThanATenthOfAMillimetre) {
    for (const auto& [radius, format] : {std::pair(0.77, VertexFormat::Uint16x4), {77.7, VertexFormat::Float32x3}}) {
        const Shape ball = art::sphere(radius, 7, 9);
        convert("ball.obj", obj(ball));
        EXPECT_EQ(format_of(mesh("ball.obj"), Attribute::Position), format);
        const Exported result = exported("ball.obj");
        for (const glm::dvec3& position : ball.positions) {
            ASSERT_TRUE(has_point(result, position, 1e-4));
        }
    }
}

TEST_F(Meshes, ANodesScaleCountsTowardsThePrecision) {
    FbxFile file;
    file.set(file.add_mesh("Ball", art::sphere(0.77, 7, 9)), "Lcl Scaling", 100, 100, 100);
    convert("ball.fbx", file.binary());
    EXPECT_EQ(format_of(mesh("ball.fbx"), Attribute::Position), VertexFormat::Float32x3);
}

TEST_F(Meshes, UvsStartAtTheTopAndStayFloatIfTheyTileFar) {
    Shape quad = art::quad();
    convert("quad.obj", obj(quad));
    const Mesh near = mesh("quad.obj");
    EXPECT_EQ(format_of(near, Attribute::Uv0), VertexFormat::Uint16x2);
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
        EXPECT_EQ((*near.find_stream(Attribute::Uv0))[vertex].y,
                  1 - (*near.find_stream(Attribute::Position))[vertex].y);
    }
    quad.uvs[2] = {300.123, 7.77};
    convert("quad.obj", obj(quad));
    EXPECT_EQ(format_of(mesh("quad.obj"), Attribute::Uv0), VertexFormat::Float32x2);
}

TEST_F(Meshes, TheFloatLayoutIsTheSameForEveryMesh) {
    for (const Shape& shape : {cube(), art::sphere(1, 4, 4)}) {
        convert("thing.obj", obj(shape), {"--layout", "float"});
        const Mesh thing = mesh("thing.obj");
        Words streams;
        for (std::size_t index = 0; index < thing.stream_count(); ++index) {
            streams.push_back(
                fmt::format("{} {}", to_string(thing.stream(index).attribute), to_string(thing.stream(index).format)));
        }
        EXPECT_THAT(streams, ElementsAre("position float32x3", "normal float32x3", "tangent float32x4", "uv0 float32x2",
                                         "uv1 float32x2", "color float32x4"));
        EXPECT_EQ(thing.index_size(), 4U);
    }
}

TEST_F(Meshes, ManyVerticesGetLongIndices) {
    convert("ball.obj", obj(art::sphere(1, 258, 258)), {"--lods", "1"});
    const Mesh ball = mesh("ball.obj");
    EXPECT_EQ(ball.vertex_count(), 257U * 258 + 2);
    EXPECT_EQ(ball.index_size(), 4U);
}

TEST_F(Meshes, EqualGeometryGivesEqualBytesWhateverItsNames) {
    write("art/paints.mtl", "newmtl red\nKd 1 0 0\n");
    convert("a.obj", art::obj_text({{"One", cube(), "red"}, {"Two", cube(), "red"}}, "paints.mtl"));
    convert("b.obj", obj(cube()));
    EXPECT_EQ(model("a.obj").mesh_count(), 1U);
    EXPECT_EQ(model("a.obj").lod(0).parts.size(), 2U);
    EXPECT_EQ(read("out/a.obj.0.kmesh"), read("out/b.obj.0.kmesh"));
}

TEST_F(Meshes, TangentsAreStoredOnlyWithANormalMap) {
    write("art/bumps.png", plain_png(texel(128, 128, 255)));
    write("art/paints.mtl", "newmtl paint\nKd 1 1 1\n");
    convert("quad.obj", painted_quad("paints.mtl"));
    EXPECT_FALSE(mesh("quad.obj").find_stream(Attribute::Tangent));
    write("art/paints.mtl", "newmtl paint\nnorm bumps.png\n");
    convert("quad.obj", painted_quad("paints.mtl"));
    const glm::vec4 tangent = mesh("quad.obj").find_stream(Attribute::Tangent).value()[0];
    // The bitangent, w * cross(+Z, +X), is +Y: up in the image, as its green is.
    EXPECT_TRUE(is_near(glm::vec3(tangent), {1, 0, 0}, 1e-6));
    EXPECT_EQ(tangent.w, 1.0F);
    EXPECT_EQ(open<Texture>("bumps.png.normal.ktex").format(), TextureFormat::Bc5);
}

/// A quad on six joints, with weights 1 to 6. Each joint has moved along X by its weight since it was bound.
std::string six_joints() {
    FbxFile file;
    const FbxFile::Id skin = file.add_skin(FbxFile::geometry_of(file.add_mesh("Quad", art::quad())));
    for (int joint = 1; joint <= 6; ++joint) {
        const FbxFile::Id bone = file.add_node(fmt::format("Bone{}", joint), FbxFile::scene_root, "LimbNode");
        file.set(bone, "Lcl Translation", joint, 0, 0);
        file.add_cluster(skin, bone, {0, 1, 2, 3}, std::vector(4, joint / 21.0), moved(0, 0, 0));
    }
    return file.binary();
}

TEST_F(Meshes, MoreThanFourInfluencesAreKeptUnlessASettingSaysFour) {
    EXPECT_EQ(convert("quad.fbx", six_joints()), "");
    EXPECT_TRUE(mesh("quad.fbx").find_stream(Attribute::Weights1));
    EXPECT_NEAR(exported("quad.fbx").low().x, 91.0 / 21, 1e-3);

    EXPECT_THAT(convert("quad.fbx", six_joints(), {"--influences", "4"}), HasSubstr("[influences-dropped]"));
    EXPECT_FALSE(mesh("quad.fbx").find_stream(Attribute::Weights1));
    EXPECT_NEAR(exported("quad.fbx").low().x, 86.0 / 18, 1e-3);
}

} // namespace
} // namespace kiln::test
