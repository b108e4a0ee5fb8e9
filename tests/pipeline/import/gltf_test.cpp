#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"
#include "support/gltf_file.hpp"
#include "support/importing.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using art::raw;

class Gltf : public Workspace {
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

TEST_F(Gltf, KeepsItsSkinAndClip) {
    write_gltf_triangle();
    EXPECT_EQ(convert("sail.gltf", gltf_triangle), "");
    EXPECT_THAT(node_names(model("sail.gltf")), ElementsAre("Sail", "Foot", "Tip"));
    EXPECT_TRUE(has_bounds(posed("sail.gltf", "Rise", 0.25), {0, 0, 0}, {1, 1.5, 0}));
    EXPECT_EQ(exported("sail.gltf").nearest({0, 1, 0}).uv, glm::dvec2(0, 1));
}

TEST_F(Gltf, KeepsItsMaterial) {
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

TEST_F(Gltf, NodesMayShareANameOrBeNamedRoot) {
    write_gltf_triangle();
    convert("sail.gltf", replaced(gltf_triangle, R"("name": "Tip")", R"("name": "Foot")"));
    EXPECT_TRUE(has_bounds(posed("sail.gltf", "Rise", 0.25), {0, 0, 0}, {1, 1.5, 0}));

    const std::string one_root =
        replaced(replaced(gltf_triangle, R"("nodes": [0, 1])", R"("nodes": [1])"), R"("Foot", "children": [2])",
                 R"("ROOT", "children": [2, 0], "translation": [5, 0, 0])");
    convert("sail.gltf", one_root);
    EXPECT_TRUE(has_bounds(exported("sail.gltf"), {5, 0, 0}, {6, 1, 0}));
}

TEST_F(Gltf, GlbHoldsItsOwnBuffer) {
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

TEST_F(Gltf, ASplinesTangentsAreNotItsValues) {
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

TEST_F(Gltf, CyclesAndDeepNestingAreRefused) {
    EXPECT_THAT(refusal("a.gltf", R"({"nodes": [{"children": [1]}, {"children": [0]}]})"), HasSubstr("cycle"));
    EXPECT_THAT(refusal("a.gltf", R"({"a": )" + std::string(100000, '[') + std::string(100000, ']') + "}"),
                HasSubstr("[no-geometry]"));
    Json chain;
    for (int node = 0; node < 5000; ++node) {
        chain["nodes"].push_back({{"children", {node + 1}}});
    }
    chain["nodes"].push_back(Json::object());
    EXPECT_THAT(refusal("a.gltf", chain.dump()), HasSubstr("the limit 'nesting'"));
}

TEST_F(Gltf, ASplineIsFollowedBetweenFramesAndAVolumeFollowsTheScale) {
    GltfFile file = busy_gltf();
    const glm::vec3 none(0);
    file.json["animations"][0]["samplers"][0] = {
        {"input", file.add_accessor(raw(0.F, 0.2F), 5126, "SCALAR", 2)},
        {"output", file.add_accessor(raw(none, none, none, none, glm::vec3(200, 0, 0), none), 5126, "VEC3", 6)},
        {"interpolation", "CUBICSPLINE"}};
    convert("a.glb", file.glb(), {"--scale", "0.01"});
    // 2 * (3t² - 2t³) at t = 1/12.
    EXPECT_NEAR(posed("a.glb", "Hop", 1.0 / 60).low().x, 0.03935, 2e-3);
    EXPECT_NEAR(model("a.glb").material_extensions(0).value().thickness, 0.02, 1e-6);
}

TEST_F(Gltf, ABufferOutsideTheRootIsNotOpened) {
    write_gltf_triangle();
    std::filesystem::rename(path("art/data.bin"), path("data.bin"));
    write("art/sail.gltf", replaced(gltf_triangle, "data.bin", "../data.bin"));
    const Outcome outcome = kiln({"build", "art", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("data.bin"));
}

TEST_F(Gltf, AnotherModelsBufferIsNeverTaken) {
    write_gltf_triangle();
    for (const std::string folder : {"art/rock/", "art/rock_textured/"}) {
        write(folder + "data.bin", read("art/data.bin"));
        write(folder + "scene.gltf", gltf_triangle);
    }
    std::filesystem::remove(path("art/data.bin"));
    write("art/crate/scene.gltf", gltf_triangle);
    const Outcome outcome = kiln({"convert", "art/crate/scene.gltf", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("its buffer 'data.bin' was not found"));
}

TEST_F(Gltf, EveryComponentTypeIsReadPlainOrNormalised) {
    const auto high_with = [this](auto most, int type, bool normalized) {
        using Number = decltype(most);
        const std::array<Number, 12> corners = {0, 0, 0, 0, most, 0, 0, 0, 0, most, 0, 0};
        GltfFile file;
        const int positions = file.add_accessor(raw(corners), type, "VEC3", 3);
        file.json["accessors"][positions]["normalized"] = normalized;
        file.json["bufferViews"].back()["byteStride"] = 4 * sizeof most;
        file.add_mesh_node({{"attributes", {{"POSITION", positions}}}});
        convert("a.glb", file.glb());
        return exported("a.glb").high().x;
    };
    EXPECT_NEAR(high_with(std::int8_t{127}, 5120, true), 1, 1e-3);
    EXPECT_NEAR(high_with(std::uint8_t{51}, 5121, true), 0.2, 1e-3);
    EXPECT_NEAR(high_with(std::int16_t{300}, 5122, false), 300, 1e-2);
    EXPECT_NEAR(high_with(std::uint16_t{13107}, 5123, true), 0.2, 1e-3);
    EXPECT_NEAR(high_with(2.5F, 5126, false), 2.5, 1e-3);
}

TEST_F(Gltf, ASparseAccessorReplacesItsEntriesEvenWithNoView) {
    GltfFile file;
    file.json["accessors"].push_back(
        {{"componentType", 5126},
         {"type", "VEC3"},
         {"count", 3},
         {"sparse",
          {{"count", 2},
           {"indices", {{"bufferView", file.add_view("\1\2")}, {"componentType", 5121}}},
           {"values", {{"bufferView", file.add_view(raw(glm::vec3(2, 0, 0), glm::vec3(0, 3, 0)))}}}}}});
    file.add_mesh_node({{"attributes", {{"POSITION", 0}}}});
    convert("a.glb", file.glb());
    EXPECT_NEAR(exported("a.glb").area(), 3, 1e-3);
}

TEST_F(Gltf, StripsAndFansKeepTheirFrontsAndGetFlatNormals) {
    for (const auto& [mode, corners] : {std::pair(5, raw(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F, 1.F, 1.F, 0.2F)),
                                        {6, raw(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 1.F, 1.F, 0.F, 0.F, 1.F, 0.2F)}}) {
        GltfFile file;
        file.add_mesh_node(
            {{"attributes", {{"POSITION", file.add_accessor(corners, 5126, "VEC3", 4)}}}, {"mode", mode}});
        convert("a.glb", file.glb());
        const Exported result = exported("a.glb");
        EXPECT_EQ(result.normal_count(), 6U) << mode;
        for (const Exported::Corner& corner : result.corners) {
            EXPECT_GT(corner.normal.z, 0.9) << mode;
        }
    }
}

TEST_F(Gltf, ColoursAreLinearAndOpaqueWithoutAnAlpha) {
    GltfFile file;
    Json primitive = file.triangle();
    primitive["attributes"]["COLOR_0"] =
        file.add_accessor(raw(glm::mat3(glm::vec3(0.2F), glm::vec3(0.2F), glm::vec3(0.2F))), 5126, "VEC3", 3);
    file.add_mesh_node(primitive);
    convert("a.glb", file.glb());
    const glm::vec4 color = mesh("a.glb").find_stream(Attribute::Color).value()[0];
    EXPECT_TRUE(is_near(color, glm::dvec3(0.2)));
    EXPECT_EQ(color.a, 1.0F);
    EXPECT_TRUE(is_near(exported("a.glb").corners[0].color, glm::dvec3(0.4845)));
}

TEST_F(Gltf, MeshoptAndDracoGiveTheTriangleThatWasEncoded) {
    const std::array<glm::vec3, 3> corners = {{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}};
    std::string packed(meshopt_encodeVertexBufferBound(3, 12), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                             corners.data(), 3, 12));
    GltfFile meshopt;
    meshopt.add_mesh_node({{"attributes", {{"POSITION", meshopt.add_accessor(packed, 5126, "VEC3", 3)}}}});
    meshopt.json["bufferViews"][0] = {
        {"buffer", 1},
        {"byteLength", 36},
        {"extensions",
         {{"EXT_meshopt_compression",
           {{"buffer", 0}, {"byteLength", packed.size()}, {"byteStride", 12}, {"count", 3}, {"mode", "ATTRIBUTES"}}}}}};
    meshopt.json["buffers"].push_back({{"byteLength", 36}});
    convert("meshopt.glb", meshopt.glb());
    EXPECT_NEAR(exported("meshopt.glb").area(), 3, 1e-3);

    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
    GltfFile file;
    file.json["accessors"] = {{{"componentType", 5126}, {"type", "VEC3"}, {"count", 3}}};
    const Json extension = {{"bufferView", file.add_view({encoded.data(), encoded.size()})},
                            {"attributes", {{"POSITION", id}}}};
    file.add_mesh_node(
        {{"attributes", {{"POSITION", 0}}}, {"extensions", {{"KHR_draco_mesh_compression", extension}}}});
    convert("draco.glb", file.glb());
    EXPECT_NEAR(exported("draco.glb").area(), 3, 1e-3);
}

TEST_F(Gltf, InstancesShareOneMesh) {
    GltfFile file;
    file.add_mesh_node(file.triangle());
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", file.add_accessor(raw(glm::vec3(0), glm::vec3(5, 0, 0)), 5126, "VEC3", 2)},
        {"SCALE", file.add_accessor(raw(glm::vec3(1), glm::vec3(2)), 5126, "VEC3", 2)}};
    convert("a.glb", file.glb());
    EXPECT_TRUE(has_bounds(exported("a.glb"), {0, 0, 0}, {7, 2, 0}));
    EXPECT_EQ(model("a.glb").mesh_count(), 1U);
}

TEST_F(Gltf, AnUnknownExtensionIsRefusedIfRequiredAndElseNamed) {
    GltfFile file;
    file.add_mesh_node(file.triangle());
    file.json["nodes"][0]["extensions"]["ACME_fur"] = Json::object();
    EXPECT_THAT(convert("a.glb", file.glb()), AllOf(HasSubstr("ACME_fur"), HasSubstr("[feature-dropped]")));
    file.json["extensionsRequired"] = {"ACME_fur"};
    EXPECT_THAT(refusal("b.glb", file.glb()), HasSubstr("requires the glTF extension ACME_fur"));
}

TEST_F(Gltf, KeepsExtensionsSamplersVariantsLightsAndCameras) {
    EXPECT_EQ(convert("a.glb", busy_gltf().glb()), "");
    const Model cooked = model("a.glb");
    const MaterialExtensions glass =
        cooked.material_extensions(cooked.slot_materials(cooked.lod(0).parts[0])[0]).value();
    EXPECT_EQ(glm::vec4(glass.transmission, glass.ior, glass.clearcoat, glass.thickness),
              glm::vec4(0.75, 1.25, 0.5, 2));
    EXPECT_EQ(glass.sheen_color, glm::vec3(0.25, 0.5, 1));
    const TextureSampling sampling = glass.texture(ExtensionRole::ClearcoatRoughness).value().sampling;
    EXPECT_TRUE(sampling.channel == 1 && sampling.mag_filter == TextureFilter::Nearest &&
                sampling.mip_filter == MipFilter::Off);
    // (1, 0) is scaled to (2, 0), turned towards the image's top, and moved.
    EXPECT_TRUE(is_near({sampling.transform({1, 0}), 0}, {0.5, -2, 0}));
    const std::uint32_t other =
        cooked.find_variant("night").value().materials[cooked.slot_materials(cooked.lod(0).parts[0])[0]];
    EXPECT_TRUE(cooked.material_extensions(other).value().unlit);
    EXPECT_EQ(cooked.material(other).emissive, glm::vec3(4, 2, 0));
    ASSERT_TRUE(cooked.light_count() == 1 && cooked.camera_count() == 1);
    EXPECT_TRUE(is_near({cooked.light(0).intensity, cooked.light(0).range, cooked.light(0).outer_angle}, {40, 7, 30}));
    EXPECT_NEAR(cooked.camera(0).field_of_view, 60, 1e-3);
    EXPECT_EQ(cooked.node_properties(0).find("loot").value().numbers[0], 3);
}

TEST_F(Gltf, APlainMaterialHasNoExtensionsAndAnOpaqueOneIgnoresAlphaInItsMips) {
    write_gltf_triangle();
    write("art/color.png", png(paint(2, 2, [](int x, int) { return x == 0 ? texel(255, 0, 0, 0) : blue; })));
    convert("a.gltf", replaced(gltf_triangle, "MASK", "OPAQUE"), {"--format", "rgba8"});
    const Model cooked = model("a.gltf");
    EXPECT_FALSE(cooked.material_extensions(0));
    const Texel mean =
        decoded(open<Texture>(std::string(cooked.material(0).texture(TextureRole::BaseColor).value().path)), 1)
            .texels[0];
    EXPECT_EQ(mean, texel(188, 0, 188));
}

TEST_F(Gltf, AStepStaysAStepBetweenFrames) {
    convert("a.glb", busy_gltf().glb());
    EXPECT_NEAR(posed("a.glb", "Hop", 0.509).low().y, 0, 2e-3);
    EXPECT_NEAR(posed("a.glb", "Hop", 0.511).low().y, 2, 2e-3);
}

TEST(GltfDamage, EveryTruncationOfAGlbIsRefused) {
    const std::string whole = busy_gltf().glb();
    for (std::size_t size = 1; size < whole.size(); size += 7) {
        EXPECT_THROW((void)LoneFile("a.glb").import(whole.substr(0, size)), pipeline::Failure) << size;
    }
}

} // namespace
} // namespace kiln::test
