// The formats that only Assimp reads.

#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using art::raw;

class OtherFormats : public Workspace {
protected:
    /// A textured triangle on a skin of two joints. Its third corner is on `Tip`, which `Rise` lifts by 2 in a second.
    void write_gltf_triangle() const {
        const std::string positions = raw(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F);
        const std::string uvs = raw(0.F, 1.F, 1.F, 1.F, 0.F, 0.F);
        const std::string weights = raw(glm::vec4(1, 0, 0, 0), glm::vec4(1, 0, 0, 0), glm::vec4(1, 0, 0, 0));
        const std::string binds = raw(glm::mat4(1.0F), glm::mat4(moved(0, -1, 0)));
        write("art/data.bin",
              positions + uvs + raw(0, 0, 1) + weights + binds + raw(0.F, 1.F) + raw(0.F, 1.F, 0.F, 0.F, 3.F, 0.F));
        write("art/color.png", png(paint(8, 8, [](int x, int) { return texel(9, 9, 9, 30 * x); })));
        write("art/packed.png", plain_png(texel(10, 100, 200)));
        write("art/normal.png", plain_png(texel(128, 128, 255)));
    }

    static constexpr const char* gltf_triangle = R"({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "Sail", "mesh": 0, "skin": 0}, {"name": "Foot", "children": [2]}, {"name": "Tip", "translation": [0, 1, 0]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 4}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "material": 0}]}],
        "materials": [{"name": "Cloth", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [0.5, 0, 0],
                       "normalTexture": {"index": 2},
                       "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1], "metallicFactor": 0.75, "roughnessFactor": 0.125,
                                                "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "images": [{"uri": "color.png"}, {"uri": "packed.png"}, {"uri": "normal.png"}],
        "animations": [{"name": "Rise", "samplers": [{"input": 5, "output": 6}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
        "buffers": [{"uri": "data.bin", "byteLength": 280}], "bufferViews": [{"buffer": 0, "byteLength": 280}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
                      {"bufferView": 0, "byteOffset": 60, "componentType": 5121, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 2, "type": "MAT4"},
                      {"bufferView": 0, "byteOffset": 248, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
                      {"bufferView": 0, "byteOffset": 256, "componentType": 5126, "count": 2, "type": "VEC3"}]})";
};

TEST_F(OtherFormats, GltfKeepsItsSkinAndClip) {
    write_gltf_triangle();
    EXPECT_EQ(convert("sail.gltf", gltf_triangle), "");
    EXPECT_THAT(node_names(model("sail.gltf")), ElementsAre("Sail", "Foot", "Tip"));
    EXPECT_TRUE(has_bounds(posed("sail.gltf", "Rise", 0.25), {0, 0, 0}, {1, 1.5, 0}));
    EXPECT_EQ(exported("sail.gltf").nearest({0, 1, 0}).uv, glm::dvec2(0, 1));
}

TEST_F(OtherFormats, GltfKeepsItsMaterial) {
    write_gltf_triangle();
    convert("sail.gltf", gltf_triangle);
    const Model sail = model("sail.gltf");
    const Material cloth = sail.material(0);
    EXPECT_EQ(cloth.name, "Cloth");
    EXPECT_EQ(cloth.base_color, glm::vec4(0.5, 0.25, 1, 1));
    EXPECT_EQ(cloth.emissive, glm::vec3(0.5, 0, 0));
    EXPECT_EQ(glm::vec3(cloth.metallic, cloth.roughness, cloth.alpha_cutoff), glm::vec3(0.75, 0.125, 0.25));
    EXPECT_TRUE(cloth.two_sided && cloth.alpha_mode == AlphaMode::Cutout);
    EXPECT_EQ(cloth.texture(TextureRole::BaseColor).value().path, "color.png.cutout.ktex");
    EXPECT_EQ(cloth.texture(TextureRole::BaseColor)->sampling.wrap_u, Wrap::Clamp);
    EXPECT_EQ(cloth.texture(TextureRole::BaseColor)->sampling.wrap_v, Wrap::Mirror);
    EXPECT_EQ(cloth.texture(TextureRole::Normal).value().path, "normal.png.normal.ktex");
    EXPECT_EQ(cloth.texture(TextureRole::Roughness).value().sampling.channel, 1);
    EXPECT_EQ(cloth.texture(TextureRole::Metallic).value().sampling.channel, 2);
    EXPECT_EQ(cloth.texture(TextureRole::Metallic)->path, "packed.png.data.ktex");
}

TEST_F(OtherFormats, GltfNodesMayShareANameOrHaveAssimpsOwn) {
    write_gltf_triangle();
    convert("sail.gltf", replaced(gltf_triangle, R"("name": "Tip")", R"("name": "Foot")"));
    EXPECT_TRUE(has_bounds(posed("sail.gltf", "Rise", 0.25), {0, 0, 0}, {1, 1.5, 0}));

    const std::string one_root =
        replaced(replaced(gltf_triangle, R"("nodes": [0, 1])", R"("nodes": [1])"), R"("Foot", "children": [2])",
                 R"("ROOT", "children": [2, 0], "translation": [5, 0, 0])");
    convert("sail.gltf", one_root);
    EXPECT_TRUE(has_bounds(exported("sail.gltf"), {5, 0, 0}, {6, 1, 0}));
}

TEST_F(OtherFormats, GlbHoldsItsOwnBuffer) {
    write_gltf_triangle();
    std::string json = replaced(gltf_triangle, R"("uri": "data.bin", )", "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        raw(static_cast<int>(json.size())) + "JSON" + json + raw(280) + "BIN" + '\0' + read("art/data.bin");
    const std::string glb = "glTF" + raw(2, static_cast<int>(12 + chunks.size())) + chunks;
    convert("sail.glb", glb);
    EXPECT_TRUE(has_bounds(posed("sail.glb", "Rise", 0.25), {0, 0, 0}, {1, 1.5, 0}));
    EXPECT_THAT(refusal("sail.glb", glb.substr(0, glb.size() - 9)), HasSubstr("cut short"));
}

TEST_F(OtherFormats, AGltfSplinesTangentsAreNotItsValues) {
    write_gltf_triangle();
    // From 1 to 3 with a slope of 4 at both ends, which passes 2 in the middle as a straight line would.
    const glm::vec3 slope(0, 4, 0);
    write("art/data.bin", read("art/data.bin").substr(0, 256) +
                              raw(slope, glm::vec3(0, 1, 0), slope, slope, glm::vec3(0, 3, 0), slope));
    const std::string spline = replaced(replaced(gltf_triangle, "280", "328"), R"("output": 6)",
                                        R"("output": 6, "interpolation": "CUBICSPLINE")");
    convert("sail.gltf", replaced(spline, R"("count": 2, "type": "VEC3")", R"("count": 6, "type": "VEC3")"));
    for (const double seconds : {0.0, 0.5, 1.0}) {
        EXPECT_NEAR(posed("sail.gltf", "Rise", seconds).high().y, 1 + 2 * seconds, 2e-3);
    }
}

TEST_F(OtherFormats, CyclesDepthAndFalseCountsNeverReachAssimp) {
    EXPECT_THAT(refusal("a.gltf", R"({"nodes": [{"children": [1]}, {"children": [0]}]})"), HasSubstr("cycle"));
    EXPECT_THAT(refusal("a.gltf", std::string(100000, '[')), HasSubstr("the limit 'nesting'"));
    EXPECT_THAT(refusal("a.dae", R"(<COLLADA><node id="a"><node><instance_node url="#a"/></node></node></COLLADA>)"),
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

TEST_F(OtherFormats, ABufferOutsideTheRootIsNotOpened) {
    write_gltf_triangle();
    std::filesystem::rename(path("art/data.bin"), path("data.bin"));
    write("art/sail.gltf", replaced(gltf_triangle, "data.bin", "../data.bin"));
    const Outcome outcome = kiln({"build", "art", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("data.bin"));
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

TEST_F(OtherFormats, PlyKeepsItsColours) {
    convert(
        "scan.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
        "property list uchar int vertex_indices\nend_header\n0 0 0 255 0 0\n1 0 0 0 51 0\n0 1 0 0 0 255\n3 0 1 2\n");
    EXPECT_TRUE(is_near(exported("scan.ply").nearest({1, 0, 0}).color, {0, 0.2, 0}, 1e-6));
    EXPECT_EQ(mesh("scan.ply").find_stream(Attribute::Color).value().format, VertexFormat::Unorm8x4);
}

TEST_F(OtherFormats, StlGetsNormalsWhereItsOwnAreZero) {
    convert("part.stl", std::string(80, ' ') + raw(1, glm::vec3(0), glm::vec3(0), glm::vec3(2, 0, 0),
                                                   glm::vec3(0, 3, 0), std::uint16_t{0}));
    EXPECT_EQ(exported("part.stl").area(), 3.0);
    EXPECT_TRUE(is_near(exported("part.stl").corners[0].normal, {0, 0, 1}));
}

} // namespace
} // namespace kiln::test
