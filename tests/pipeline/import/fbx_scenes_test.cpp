// What an FBX holds besides meshes and joints: visibility, lights, cameras, saved shapes, and what is dropped.

#include "kiln/animation_set.hpp"
#include "support/fixtures.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

class FbxScenes : public Game {
protected:
    std::string converted() { return convert("a.fbx", file.binary()); }
    std::size_t triangles() { return exported("a.fbx").triangles(); }

    FbxFile file;
    FbxFile::Id box = file.add_mesh("Box", cube());
};

TEST_F(FbxScenes, AHiddenNodeIsNotDrawnOrCollidedWithUntilItIsShown) {
    const FbxFile::Id group = file.add_node("Group");
    file.set(group, "Visibility", 0.0);
    file.set(file.add_mesh("Secret", art::sphere(1, 4, 6), group), "Lcl Translation", 3, 0, 0);
    EXPECT_EQ(converted(), "");
    EXPECT_TRUE(has_bounds(exported("a.fbx"), {0, 0, 0}, {1, 1, 1}));
    const InstanceId id = add("a.fbx");
    Geometry geometry;
    for (const std::size_t parts : {1U, 2U}) {
        EXPECT_EQ(collect().size(), parts);
        ASSERT_TRUE(scene.geometry(id, geometry));
        EXPECT_EQ(geometry.parts.size(), parts);
        ASSERT_TRUE(scene.set_node_visible(id, "Group", true));
    }
}

TEST_F(FbxScenes, BlenderHidesANodeWithoutItsChildren) {
    file.set(box, "Visibility", 0.0);
    file.add_mesh("Child", art::quad(), box);
    EXPECT_THAT(converted(), HasSubstr("every mesh in the file is hidden"));
    EXPECT_EQ(triangles(), 14U);
    file.root()["FBXHeaderExtension"]["Creator"].values = {"Blender (stable FBX IO)"};
    EXPECT_EQ(converted(), "");
    EXPECT_EQ(triangles(), 2U);
}

TEST_F(FbxScenes, AHiddenJointDoesNotHideItsSkin) {
    Arm arm;
    arm.file.set(arm.upper, "Visibility", 0.0);
    arm.file.add_mesh("Other", art::quad());
    EXPECT_EQ(convert("a.fbx", arm.file.binary()), "");
    EXPECT_TRUE(has_point(exported("a.fbx"), Arm::tip(0)));
}

TEST_F(FbxScenes, LightsAndCamerasAloneMakeAModelInMetres) {
    FbxFile lone;
    lone.set_global("UnitScaleFactor", 1.0);
    const FbxFile::Id target = lone.add_node("Target");
    lone.set(target, "Lcl Translation", 0, 0, 500);
    const FbxFile::Id light = lone.add_object("NodeAttribute", "", "Light");
    lone.connect(light, lone.add_node("Spot", FbxFile::scene_root, "Light"));
    for (const auto& [name, value] : {std::pair("LightType", 2.0),
                                      {"Intensity", 250.0},
                                      {"OuterAngle", 80.0},
                                      {"EnableFarAttenuation", 1.0},
                                      {"FarAttenuationEnd", 300.0}}) {
        lone.set(light, name, value);
    }
    const FbxFile::Id eye = lone.add_node("Eye", FbxFile::scene_root, "Camera");
    const FbxFile::Id lens = lone.add_object("NodeAttribute", "", "Camera");
    lone.connect(lens, eye);
    lone.connect(target, eye, "LookAtProperty");
    for (const auto& [name, value] : {std::pair("ApertureMode", 3.0),
                                      {"FocalLength", 12.7},
                                      {"FilmWidth", 2.0},
                                      {"FilmHeight", 1.0},
                                      {"NearPlane", 20.0}}) {
        lone.set(lens, name, value);
    }
    EXPECT_EQ(convert("a.fbx", lone.binary()), "");
    const Model cooked = model("a.fbx");
    ASSERT_TRUE(cooked.light_count() == 1 && cooked.camera_count() == 1);
    EXPECT_TRUE(is_near({cooked.light(0).intensity, cooked.light(0).outer_angle, cooked.light(0).range}, {2.5, 40, 3}));
    EXPECT_TRUE(is_near(cooked.light(0).aim.forward, {0, -1, 0}));
    EXPECT_TRUE(is_near({cooked.camera(0).field_of_view, cooked.camera(0).aspect, cooked.camera(0).near_distance},
                        {90, 2, 0.2}));
    EXPECT_TRUE(is_near(cooked.camera(0).aim.forward, {0, 0, 1}));
}

TEST_F(FbxScenes, ASkeletonAloneMakesAModel) {
    FbxFile lone;
    lone.add_node("Hand", lone.add_node("Arm", FbxFile::scene_root, "LimbNode"), "LimbNode");
    convert("a.fbx", lone.binary());
    EXPECT_THAT(node_names(model("a.fbx")), ElementsAre("Arm", "Hand"));
}

TEST_F(FbxScenes, EachOfANodesGeometriesIsDrawn) {
    file.connect(FbxFile::geometry_of(file.add_mesh("Sign", art::quad())), box);
    converted();
    EXPECT_EQ(triangles(), 12U + 2 + 2);
}

TEST_F(FbxScenes, ASavedWeightPassesThroughTheInBetweenShapes) {
    const FbxFile::Id shapes = file.add_object("Deformer", "Shapes", "BlendShape");
    const FbxFile::Id channel = file.add_object("Deformer", "Tall", "BlendShapeChannel");
    file.connect(shapes, FbxFile::geometry_of(box));
    file.connect(channel, shapes);
    file.set(channel, "DeformPercent", 75.0);
    file.record(channel).add("FullWeights", {std::vector{50.0, 100.0}});
    for (const double lift : {-4.0, -2.0}) {
        const FbxFile::Id shape = file.add_object("Geometry", "Shape", "Shape");
        file.record(shape).add("Indexes", {std::vector{0}});
        file.record(shape).add("Vertices", {std::vector{0.0, lift, 0.0}});
        file.connect(shape, channel);
    }
    converted();
    EXPECT_TRUE(has_point(exported("a.fbx"), cube().positions[0] + glm::dvec3(0, -3, 0)));
}

TEST_F(FbxScenes, StepsAndKeysBetweenFramesAreKept) {
    const FbxFile::Id take = file.add_take("Take", 0, 1);
    file.animate(take, box, "Lcl Translation", 0, {{0, 0, FbxFile::constant_key}, {0.5, 4}});
    file.animate(take, box, "Lcl Translation", 1, {{0, 0}, {0.7, 0}, {0.71, 3}, {0.72, 0}});
    converted();
    EXPECT_NEAR(posed("a.fbx", "Take", 0.495).low().x, 0, 2e-3);
    EXPECT_NEAR(posed("a.fbx", "Take", 0.5).low().x, 4, 2e-3);
    EXPECT_NEAR(posed("a.fbx", "Take", 0.71).low().y, 3, 2e-3);
    EXPECT_EQ(open<AnimationSet>("a.fbx.kanim").clip(0).frame_count(), 31U);
}

TEST_F(FbxScenes, StandardSurfaceGivesItsTransmissionCoatAndSheen) {
    const FbxFile::Id glass = file.add_material(box, "Glass", {1, 1, 1});
    file.set(glass, "Maya|baseColor", 1, 1, 1);
    file.set(glass, "Maya|transmissionColor", 0, 1, 0);
    file.set(glass, "Maya|sheenColor", 1, 0.5, 0);
    for (const auto& [name, value] :
         {std::pair("transmission", 1.0), {"specularIOR", 1.25}, {"coat", 0.75}, {"sheen", 0.5}}) {
        file.set(glass, std::string("Maya|") + name, value);
    }
    converted();
    const Model cooked = model("a.fbx");
    const MaterialExtensions extensions = cooked.material_extensions(0).value();
    EXPECT_EQ(glm::vec3(extensions.transmission, extensions.ior, extensions.clearcoat), glm::vec3(1, 1.25, 0.75));
    EXPECT_EQ(extensions.sheen_color, glm::vec3(0.5, 0.25, 0));
    EXPECT_EQ(cooked.material(0).base_color, glm::vec4(0, 1, 0, 1));
}

TEST_F(FbxScenes, UnusedTexturesCurvesAndObjectsAreNamed) {
    const FbxFile::Id paint = file.add_material(box, "Paint", {1, 1, 1});
    file.add_texture(paint, "DiffuseColor", "wood.png", plain_png(red));
    file.add_texture(paint, "AmbientColor", "wood.png");
    file.add_texture(paint, "ReflectionColor", "sky.png");
    const FbxFile::Id take = file.add_take("Take", 0, 1);
    file.animate(take, paint, "EmissiveColor", 0, {{0, 0}, {1, 1}});
    file.animate(take, paint, "SpecularColor", 0, {{0, 1}, {1, 1}});
    file.connect(file.add_object("Hair", "Mane"), box);
    EXPECT_THAT(
        converted(),
        AllOf(HasSubstr("texture on 'ReflectionColor'"), HasSubstr("animation of 'EmissiveColor' on 'Paint'"),
              HasSubstr("Hair object 'Mane'"), Not(HasSubstr("AmbientColor")), Not(HasSubstr("SpecularColor"))));
}

TEST_F(FbxScenes, DecimalCommasAreRefusedByName) {
    const std::string property = R"(P: "Lcl Translation", "Lcl Translation", "", "A",1,5,2,25,3)";
    EXPECT_THAT(refusal("a.fbx", replaced(file.ascii(), "Properties70:  {", "Properties70: {\n" + property)),
                HasSubstr("decimal commas"));
}

TEST_F(FbxScenes, ABigEndianFileGivesTheSameBytes) {
    Arm arm;
    convert("a.fbx", arm.file.binary());
    const auto little = files_in("out");
    std::filesystem::remove_all(path("out"));
    convert("a.fbx", art::fbx_binary(arm.file.root(), 7400, std::endian::big));
    EXPECT_TRUE(files_in("out") == little);
}

} // namespace
} // namespace kiln::test
