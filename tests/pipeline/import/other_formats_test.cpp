// Collada, PLY and STL.

#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/sample_files.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using art::raw;
using OtherFormats = Workspace;

TEST_F(OtherFormats, CyclesAndFalseCountsAreRefused) {
    EXPECT_THAT(
        refusal(
            "a.dae",
            R"(<COLLADA><library_visual_scenes><visual_scene><node id="a"><node><instance_node url="#a"/></node></node></visual_scene></library_visual_scenes></COLLADA>)"),
        HasSubstr("cycle"));
    for (const char* form : {"ascii", "binary_little_endian"}) {
        EXPECT_THAT(
            refusal(
                "a.ply",
                fmt::format("ply\nformat {} 1.0\nelement vertex 50000000\nproperty float x\nend_header\n0\n", form)),
            HasSubstr("cut short"));
    }
    EXPECT_THAT(refusal("a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"), HasSubstr("cut short"));
}

TEST_F(OtherFormats, ColladaFollowsItsUnitAndUpAxisAndKeepsShear) {
    convert("wedge.dae", R"(<?xml version="1.0"?>
        <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="g"><mesh>
          <source id="p"><float_array id="a" count="9">0 0 0 100 0 0 0 0 200</float_array>
            <technique_common><accessor source="#a" count="3" stride="3">
              <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
            </accessor></technique_common></source>
          <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node id="n" name="Wedge">
          <matrix>1 0 1 0  0 1 0 300  0 0 1 0  0 0 0 1</matrix><instance_geometry url="#g"/>
        </node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    EXPECT_TRUE(has_bounds(exported("wedge.dae"), {0, 0, -3}, {2, 2, -3}));
    EXPECT_THAT(node_names(model("wedge.dae")), ElementsAre("Wedge#helper", "Wedge"));
}

TEST_F(OtherFormats, PlyColoursAreSrgb) {
    convert(
        "scan.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
        "property list uchar int vertex_indices\nend_header\n0 0 0 255 0 0\n1 0 0 0 51 0\n0 1 0 0 0 255\n3 0 1 2\n");
    EXPECT_TRUE(is_near(exported("scan.ply").nearest({1, 0, 0}).color, {0, 0.2, 0}, 1e-4));
    EXPECT_NEAR(mesh("scan.ply").find_stream(Attribute::Color).value()[1].g +
                    mesh("scan.ply").find_stream(Attribute::Color).value()[0].g +
                    mesh("scan.ply").find_stream(Attribute::Color).value()[2].g,
                0.0331, 1e-4);
}

TEST_F(OtherFormats, StlGetsNormalsWhereItsOwnAreZero) {
    convert("part.stl", std::string(80, ' ') + raw(1, glm::vec3(0), glm::vec3(0), glm::vec3(2, 0, 0),
                                                   glm::vec3(0, 3, 0), std::uint16_t{0}));
    EXPECT_EQ(exported("part.stl").area(), 3.0);
    EXPECT_TRUE(is_near(exported("part.stl").corners[0].normal, {0, 0, 1}));
}

TEST_F(OtherFormats, ColladaHasHolesMaterialsSkinsAndSteps) {
    EXPECT_EQ(convert("a.dae", busy_collada()), "");
    EXPECT_NEAR(exported("a.dae").area(), 16 - 1, 1e-2);
    EXPECT_EQ(model("a.dae").material(0).base_color, glm::vec4(0.5, 0.25, 1, 1));
    EXPECT_EQ(model("a.dae").skin_count(), 1U);
    EXPECT_NEAR(exported("a.dae", {"--time", "0.49"}).low().x, 0, 2e-3);
    EXPECT_NEAR(exported("a.dae", {"--time", "0.51"}).low().x, 3, 2e-3);
}

TEST_F(OtherFormats, AColladaTransparencyMapIsInvertedAndAnUnusedMapIsNamed) {
    write("art/dark.png", plain_png(texel(51, 51, 51)));
    const std::string maps =
        R"(<transparent opaque="RGB_ZERO"><texture texture="dark.png"/></transparent><reflective><texture texture="sky.png"/></reflective></phong>)";
    EXPECT_THAT(convert("a.dae", replaced(busy_collada(), "</phong>", maps)), HasSubstr("texture in <reflective>"));
    const Model cooked = model("a.dae");
    EXPECT_NEAR(
        decoded(open<Texture>(std::string(cooked.material(0).texture(TextureRole::Opacity).value().path))).texels[0][0],
        204, 1);
}

TEST_F(OtherFormats, PlyColoursMayBePackedOrBytesAsFloats) {
    const std::string start =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
    for (const auto& [header, color] :
         {std::pair("property uint rgba\n", "4294914816"),
          {"property float red\nproperty float green\nproperty float blue\n", "255 51 0"}}) {
        convert("a.ply", start + header +
                             fmt::format("element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 "
                                         "{0}\n1 0 0 {0}\n0 1 0 {0}\n3 0 1 2\n",
                                         color));
        EXPECT_TRUE(is_near(exported("a.ply").corners[0].color, {1, 0.2, 0})) << header;
    }
}

TEST_F(OtherFormats, PlyIsTheSameAsTextAndInBothByteOrders) {
    convert("a.ply", small_ply("ascii"));
    EXPECT_NEAR(exported("a.ply").area(), 3, 1e-3);
    for (const char* form : {"binary_little_endian", "binary_big_endian"}) {
        convert("b.ply", small_ply(form));
        EXPECT_EQ(read("out/b.ply.0.kmesh"), read("out/a.ply.0.kmesh")) << form;
    }
}

} // namespace
} // namespace kiln::test
