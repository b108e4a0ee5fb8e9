#include "kiln/animation_set.hpp"
#include "support/fixtures.hpp"
#include "support/game.hpp"
#include "support/gltf_file.hpp"

namespace kiln::test {
namespace {

class GltfExport : public Game {
protected:
    /// Exports `out/name` as `art/again.glb`, and converts that.
    GltfFile round_trip(const std::string& name, Words flags = {}) {
        flags.insert(flags.begin(), {"export", "out/" + name + ".kmodel", "-o", "art/again.glb"});
        const Outcome outcome = kiln(flags);
        EXPECT_EQ(outcome.err, "");
        EXPECT_EQ(convert("again.glb", read("art/again.glb")), "");
        return GltfFile::parse(read("art/again.glb"));
    }

    Image image_of(const GltfFile& file, const Json& info) {
        const Json& image = file.json["images"][file.json["textures"][info["index"].get<int>()]["source"].get<int>()];
        const Json& view = file.json["bufferViews"][image["bufferView"].get<int>()];
        return pipeline::read_image(pipeline::as_bytes(file.buffer.substr(view["byteOffset"], view["byteLength"])), {});
    }
};

TEST_F(GltfExport, ASkinAndItsClipComeBackAsTheyWere) {
    convert("arm.fbx", Arm().file.binary());
    const Json json = round_trip("arm.fbx").json;
    EXPECT_EQ(json["skins"][0]["joints"].size(), 2U);
    EXPECT_EQ(node_names(model("again.glb")), node_names(model("arm.fbx")));
    EXPECT_TRUE(has_point(posed("again.glb", "Bend", 0.5), Arm::tip(45), 3e-3));
}

TEST_F(GltfExport, ALoopAndItsEventsComeBack) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/kiln.toml",
          "[[rule]]\nmatch = 'arm.fbx'\nclips = [{match = '*', loop = true, events = [{name = 'hit', frame = 15}]}]\n");
    build();
    round_trip("arm.fbx");
    const auto set = open<AnimationSet>("again.glb.kanim");
    ASSERT_TRUE(set.clip(0).loop && set.clip(0).events.size() == 1);
    EXPECT_NEAR(set.clip(0).events[0].time, 0.5, 1e-5);
}

TEST_F(GltfExport, WithATimeItIsAPoseWithNoClips) {
    convert("arm.fbx", Arm().file.binary());
    EXPECT_FALSE(round_trip("arm.fbx", {"--time", "1"}).json.contains("animations"));
    EXPECT_TRUE(has_point(exported("again.glb"), Arm::tip(90)));
}

TEST_F(GltfExport, ExtensionsLightsCamerasAndStepsHaveKhronossNames) {
    const GltfFile source = busy_gltf();
    convert("a.glb", source.glb());
    Json json = round_trip("a.glb").json;
    const Json wanted = source.json["materials"][0]["extensions"].flatten();
    const Json glass =
        json["materials"][json["meshes"][0]["primitives"][0]["material"].get<int>()]["extensions"].flatten();
    for (const auto& [key, value] : wanted.items()) {
        EXPECT_NEAR(glass.value(key, -1.0), value.get<double>(), 1e-5) << key;
    }
    EXPECT_EQ(json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"], 40);
    EXPECT_NEAR(json["cameras"][0]["perspective"]["yfov"].get<double>(), 1.0471976, 1e-5);
    EXPECT_EQ(json["animations"][0]["samplers"][0]["interpolation"], "STEP");
    EXPECT_NEAR(posed("again.glb", "Hop", 0.509).low().y, 0, 2e-3);
    EXPECT_NEAR(posed("again.glb", "Hop", 0.511).low().y, 2, 2e-3);
    EXPECT_TRUE(model("again.glb").find_variant("night"));
}

TEST_F(GltfExport, SeparateMapsArePackedIntoGltfsChannels) {
    write("art/color.png", plain_png(red));
    write("art/mask.png", png(paint(16, 16, [](int, int) { return texel(90, 90, 90); })));
    write("art/rough.png", plain_png(texel(60, 60, 60)));
    write("art/a.mtl", "newmtl paint\nPm 0.5\nmap_Kd color.png\nmap_d mask.png\nmap_Pr rough.png\n");
    convert("a.obj", painted_quad("a.mtl"), {"--format", "rgba8"});
    const GltfFile file = round_trip("a.obj");
    const Json& pbr = file.json["materials"][0]["pbrMetallicRoughness"];
    EXPECT_EQ(image_of(file, pbr["baseColorTexture"]).texels[0], texel(255, 0, 0, 90));
    EXPECT_EQ(image_of(file, pbr["metallicRoughnessTexture"]).texels[0], texel(255, 60, 255));
    EXPECT_EQ(pbr["metallicFactor"], 0.5);
}

TEST_F(GltfExport, ItReplacesItsOwnFilesButNotOnesThatWereEdited) {
    convert("a.glb", busy_gltf().glb());
    for (const std::string name : {"art/b.glb", "art/b.gltf"}) {
        for (int round = 0; round < 2; ++round) {
            ASSERT_EQ(kiln({"export", "out/a.glb.kmodel", "-o", name}).err, "");
        }
        write(name, replaced(read(name), "Pane", "Pine"));
        EXPECT_THAT(kiln({"export", "out/a.glb.kmodel", "-o", name}).err, HasSubstr("[overwrite]"));
    }
    EXPECT_EQ(convert("b.gltf", read("art/b.gltf")), "");
}

TEST_F(GltfExport, AVariantChangesOnlyTheInstanceThatAsksForIt) {
    convert("a.glb", busy_gltf().glb());
    const InstanceId first = add("a.glb");
    add("a.glb");
    EXPECT_EQ(collect().size(), 1U);
    ASSERT_TRUE(scene.set_variant(first, "night"));
    EXPECT_EQ(collect().size(), 2U);
    EXPECT_EQ(scene.set_variant(first, "day").error().code, ErrorCode::NotFound);
}

} // namespace
} // namespace kiln::test
