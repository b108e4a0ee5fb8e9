// Pixels against what can be computed.

#include <numbers>

#include "runtime/render/drawing.hpp"
#include "support/characters.hpp"

namespace kiln::test {
namespace {

using Pixels = Drawing;
constexpr Texel black = {0, 0, 0, 255};
/// Of a surface of roughness 1 that faces both the light and the eye: 4% at the surface, of which GGX sends a quarter.
constexpr double sheen = 0.01;

glm::quat turned_by(float degrees, const glm::vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

TEST_F(Pixels, AMattSurfaceShowsItsColourTimesTheLightAndItsCosine) {
    add_square({{.base_color = {0.6, 0.3, 0.1, 1}}});
    environment.sun = {{0, 0, -1}, {1, 1, 0.5}};
    EXPECT_THAT(at(draw(), 0, 0), is_about(encoded({0.6 + sheen, 0.3 + sheen, 0.5 * (0.1 + sheen)}), 1));
    environment.sun.direction = {0, -std::sqrt(3.0), -1};
    EXPECT_THAT(at(draw(), 0, 0), is_about(encoded({0.5 * (0.6 + sheen), 0.5 * (0.3 + sheen), 0.25 * (0.1 + sheen)})));
    environment.sun.direction = {0, 0, 1};
    EXPECT_EQ(at(draw(), 0, 0), black);
}

TEST_F(Pixels, TexturesAreUprightAndMultipliedInLinearLight) {
    DynamicMesh mesh = square({.colors = true});
    std::ranges::fill(mesh.edit_colors(), glm::vec4(0.5F, 1.0F, 1.0F, 1.0F));
    const auto surface = std::make_shared<Surface>(Surface{{.base_color = {1, 0.5, 0.7, 1}}});
    const Image image = paint(16, 16, [](int x, int y) { return y < 8 ? x < 8 ? texel(188, 0, 0) : green : blue; });
    surface->texture(TextureRole::BaseColor).cached = texture_of(image, {"--format", "rgba8"}).ref();
    scene.add(mesh, {surface}, {.scale = glm::vec3(4)});
    environment.sun = {{0, 0, -1}, glm::vec3(1)};
    const Image drawn = draw();
    EXPECT_THAT(at(drawn, -2, 2), is_about(encoded({0.25 + sheen, sheen, sheen})));
    EXPECT_THAT(at(drawn, 2, 2), is_about(encoded({sheen, 0.5 + sheen, sheen})));
    EXPECT_THAT(at(drawn, -2, -2), is_about(encoded({sheen, sheen, 0.7 + sheen})));
}

TEST_F(Pixels, ABallHasTheSilhouetteThatPerspectiveGives) {
    convert("ball.obj", obj(art::sphere(3, 48, 96)), {"--lods", "1"});
    add("ball.obj");
    camera = {.position = {0, 0, 10}, .size = {240, 200}};
    renderer->settings().samples = 1;
    environment.backdrop = glm::vec4(1);
    const double radius = 100 * std::tan(std::asin(0.3)) / std::tan(glm::radians(camera.field_of_view) / 2);
    EXPECT_NEAR(static_cast<double>(covered(draw())) / (std::numbers::pi * radius * radius), 1.0, 0.01);
    EXPECT_NEAR(camera.project({0, 3, 0})->y, 100 - 100 * 0.3 / std::tan(glm::radians(camera.field_of_view) / 2), 1e-3);
    EXPECT_EQ(camera.project({0, 0, 11}), std::nullopt);
}

TEST_F(Pixels, SamplesMixAnEdgeInLinearLightAndKeepItsColourOverNothing) {
    add_square(glowing({0.8, 0.4, 0}), {{0.05, 0, 0}});
    EXPECT_THAT(at(draw(), 1.05, 0), is_about(encoded({0.4, 0.2, 0})));
    environment.backdrop = glm::vec4(0);
    Texel half = encoded({0.8, 0.4, 0});
    half[3] = 128;
    EXPECT_THAT(at(draw(), 1.05, 0), is_about(half));
}

TEST_F(Pixels, FogGrowsEvenlyWithTheDistance) {
    environment.fog = {.color = {0, 0, 0.8}, .start = 15, .end = 55};
    for (const int step : {0, 1, 2}) {
        add_square(glowing({0.8, 0, 0}), {{3 * step - 3, 0, -15 * step * step}});
    }
    const Image image = draw();
    EXPECT_THAT(at(image, -3, 0), is_about(encoded({0.8, 0, 0})));
    EXPECT_THAT(at(image, 0, 0), is_about(encoded({0.6, 0, 0.2})));
    EXPECT_THAT(at(image, 3, 0), is_about(encoded({0, 0, 0.8})));
}

TEST_F(Pixels, AShadowFallsWhereTheSunPutsItEvenFromOutsideTheView) {
    add_square({{.base_color = glm::vec4(0.5F)}}, {.scale = glm::vec3(5)});
    // The sun's rays move 1 along x for each 1 down z, so these cast on the squares around (0, 2) and (1, -2).
    add_square({}, {{-3, 2, 3}});
    add_square({}, {{-199, -2, 200}});
    environment.sun = {{1, 0, -1}, glm::vec3(1)};
    renderer->settings().shadow_distance = 20;
    for (const std::uint32_t maps : {1U, 4U}) {
        renderer->settings().shadow_maps = maps;
        const Image image = draw();
        const Texel lit = encoded(glm::dvec3((0.5 + sheen) / std::numbers::sqrt2));
        for (const glm::dvec2 centre : {glm::dvec2(0, 2), glm::dvec2(1, -2)}) {
            for (const glm::dvec2 way : {glm::dvec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
                EXPECT_EQ(at(image, centre.x + 0.75 * way.x, centre.y + 0.75 * way.y), black);
                EXPECT_THAT(at(image, centre.x + 1.25 * way.x, centre.y + 1.25 * way.y), is_about(lit));
            }
        }
    }
    environment.sun.shadows = false;
    EXPECT_NE(at(draw(), 0, 2), black);
}

TEST_F(Pixels, EachOfManyPointLightsFallsWithTheSquareOfItsDistance) {
    add_square({{.base_color = glm::vec4(0.5F)}}, {.scale = glm::vec3(5)});
    for (int index = 0; index < 100; ++index) {
        const glm::vec2 place = glm::vec2(glm::ivec2(index % 10, index / 10)) - 4.55F;
        environment.lights.push_back({{place, 0.5F}, {0.25F, 0.0025F * static_cast<float>(index), 0}, 1.0F});
    }
    const Image image = draw();
    const double share = (0.5 + sheen) / 0.25 * std::pow(1 - std::pow(0.5, 4), 2);
    for (const PointLight& light : environment.lights) {
        EXPECT_THAT(at(image, light.position.x, light.position.y), is_about(encoded(glm::dvec3(light.color) * share)));
    }
}

TEST_F(Pixels, ANormalMapWithGreenUpTiltsTowardsTheTopUnderMirrorsAndWithNoTangents) {
    // Towards +U by 0.48 and towards the top by 0.6, which leaves 0.64.
    const Handle<Texture> map =
        texture_of(paint(8, 8, [](int, int) { return texel(189, 204, 209); }), {"--use", "normal"}, ".normal.ktex");
    const auto surface = std::make_shared<Surface>(Surface{{.base_color = glm::vec4(0.7F)}});
    surface->texture(TextureRole::Normal).cached = map.ref();
    for (const int y : {2, -2}) {
        scene.add(square({.tangents = y > 0}), {surface}, {{-2, y, 0}});
        scene.add(square({.tangents = y > 0}), {surface}, {{2, y, 0}, {1, 0, 0, 0}, {-1, 1, 1}});
    }
    for (const auto& [direction, upright, mirrored] :
         {std::tuple(glm::vec3(0, -1, 0), 0.6, 0.6), {{-1, 0, 0}, 0.48, 0.0}}) {
        environment.sun = {direction, glm::vec3(1), false};
        const Image image = draw();
        for (const int y : {2, -2}) {
            EXPECT_THAT(at(image, -2, y), is_about(encoded(glm::dvec3(0.717 * upright)), 3)) << y;
            EXPECT_THAT(at(image, 2, y), is_about(encoded(glm::dvec3(0.717 * mirrored)), 3)) << y;
        }
    }
}

TEST_F(Pixels, BacksAreDrawnOnlyIfTwoSidedAndMirroredFrontsAre) {
    const glm::quat away = turned_by(180, {0, 1, 0});
    environment.sun = {{0, 0, -1}, glm::vec3(0.5F)};
    add_square({}, {{-3, 0, 0}, away});
    add_square({{.two_sided = true}}, {{0, 0, 0}, away});
    add_square({}, {{3, 0, 0}, {1, 0, 0, 0}, {-1, 1, 1}});
    const Image image = draw();
    EXPECT_EQ(at(image, -3, 0), black);
    EXPECT_THAT(at(image, 0, 0), is_about(encoded(glm::dvec3(0.505))));
    EXPECT_THAT(at(image, 3, 0), is_about(encoded(glm::dvec3(0.505))));
}

TEST_F(Pixels, ACutOutHasHolesAndSoHasItsShadow) {
    Surface leaf = glowing({0, 0.5, 0});
    leaf.alpha_mode = AlphaMode::Cutout;
    leaf.texture(TextureRole::BaseColor).cached =
        texture_of(paint(32, 32, [](int x, int) { return texel(255, 255, 255, x < 16 ? 255 : 0); }), {}).ref();
    add_square(leaf, {{-3, 0, 4}});
    add_square({{.base_color = {0.5, 0, 0, 1}}}, {.scale = glm::vec3(5)});
    environment.sun = {{1, 0, -1}, {1, 0, 0}};
    renderer->settings().shadow_distance = 20;
    for (const std::uint32_t samples : {1U, 4U}) {
        renderer->settings().samples = samples;
        const Image image = draw();
        const Texel lit = encoded({(0.5 + sheen) / std::numbers::sqrt2, 0, 0});
        EXPECT_THAT(at(image, -3.5, 0), is_about(encoded({0, 0.5, 0})));
        EXPECT_THAT(at(image, -2.5, 0), is_about(lit));
        EXPECT_EQ(at(image, 0.5, 0), black);
        EXPECT_THAT(at(image, 1.5, 0), is_about(lit));
    }
}

TEST_F(Pixels, BlendsFromFarToNearAndNotBehindWhatIsSolid) {
    const DynamicMesh mesh = square();
    const auto reds = std::make_shared<Surface>(glowing({0.8, 0, 0}, 0.5F));
    scene.add(mesh, {reds}, {{0, 0, 3}});
    scene.add(mesh, {reds}, {{0, 0, 1}});
    scene.add(mesh, {reds}, {{0, 0, -1}});
    add_square(glowing({0, 0.8, 0}, 0.5F), {{0, 0, 2}});
    add_square(glowing({0, 0, 0.8}));
    EXPECT_THAT(at(draw(), 0, 0), is_about(encoded({0.4 + 0.1, 0.2, 0.1})));
}

TEST_F(Pixels, TheFarSideOfTwoSidedGlassIsUnderItsNearSide) {
    // The near, red face comes first in the file.
    convert("panes.obj",
            "v -1 -1 1 1 0 0\nv 1 -1 1 1 0 0\nv 0 1 1 1 0 0\nv -1 -1 0 0 1 0\nv 1 -1 0 0 1 0\nv 0 1 0 0 1 0\n"
            "f 1 2 3\nf 6 5 4\n");
    const auto glass =
        std::make_shared<Surface>(Surface{{.base_color = {1, 1, 1, 0.5}, .two_sided = true}, AlphaMode::Blend});
    for (const int x : {-2, 2}) {
        scene.add(load<Mesh>("panes.obj.0.kmesh"), {glass}, {{x, 0, 0}});
    }
    environment.sun = {{0, 0, -1}, glm::vec3(0.7F), false};
    const Image image = draw();
    for (const int x : {-2, 2}) {
        EXPECT_THAT(at(image, x, 0), is_about(encoded(0.7 * (glm::dvec3(0.5, 0.25, 0) + 0.75 * sheen))));
    }
}

TEST_F(Pixels, ASkyShowsItsFacesUnmirroredAndLightsTheScene) {
    const std::array<std::pair<std::string, glm::vec3>, 6> faces = {{{"right", {1, 0, 0}},
                                                                     {"left", {-1, 0, 0}},
                                                                     {"top", {0, 1, 0}},
                                                                     {"bottom", {0, -1, 0}},
                                                                     {"front", {0, 0, -1}},
                                                                     {"back", {0, 0, 1}}}};
    const auto color_of = [](std::size_t face) {
        return face == 2 ? texel(0, 0, 200) : texel(40 + 30 * static_cast<int>(face), 0, 0);
    };
    for (std::size_t face = 0; face < faces.size(); ++face) {
        write("art/sky/day_" + faces[face].first + ".png",
              png(paint(32, 32, [&](int x, int y) { return x < 8 && y < 8 ? texel(0, 200, 0) : color_of(face); })));
    }
    write("art/kiln.toml", "[[cube]]\nname = 'day'\nmatch = 'sky/*'\n");
    build();
    environment = {.sun = {.color = {}}, .sky = {.cube = load<Texture>("day.cube.ktex"), .ambient = 1.0F}};
    camera = {.field_of_view = 90.0F, .size = {100, 100}};
    for (std::size_t face = 0; face < faces.size(); ++face) {
        camera.look_at(faces[face].second);
        const Image image = draw();
        EXPECT_THAT(at(image, 0, 0), is_about(color_of(face), 3)) << face;
        EXPECT_THAT(at(image, -4, 4), is_about(texel(0, 200, 0), 3)) << face;
    }
    // A face of a cube has 55.4% of the light on a surface under it, and its green corner 3.9% of that.
    camera.look_at({0, -1, 0});
    add_square({}, {{0, -1, 0}, turned_by(-90, {1, 0, 0})});
    EXPECT_NEAR(at(draw(), 0, 0)[2], encoded(glm::dvec3(0.578 * 0.554 * 0.961 * 1.04))[2], 4);
}

TEST_F(Pixels, AnEvenSkyLightsAllSidesAlike) {
    environment.sky = {
        .zenith = glm::vec3(0.6F), .horizon = glm::vec3(0.6F), .ground = glm::vec3(0.6F), .ambient = 0.5F};
    add_square({{.base_color = glm::vec4(0.5F)}}, {{-2, 0, 0}, turned_by(40, {1, 0, 0})});
    add_square({{.base_color = glm::vec4(0.5F)}}, {{2, 0, 0}, turned_by(50, {0, 1, 0})});
    const Image image = draw();
    EXPECT_THAT(at(image, -2, 0), is_about(encoded(glm::dvec3(0.3 * 0.54))));
    EXPECT_THAT(at(image, 2, 0), is_about(encoded(glm::dvec3(0.3 * 0.54))));
}

TEST_F(Pixels, ACrowdIsSkinnedInOneDrawAndTheCpuGivesTheSamePicture) {
    convert("arm.fbx", Arm().file.binary(), {"--lods", "1"});
    for (int index = 0; index < 3; ++index) {
        Animator& animator = scene.animator(add("arm.fbx", {{3 * index - 3, -2, 0}, {1, 0, 0, 0}, glm::vec3(2)}));
        ASSERT_TRUE(animator.bind(load<AnimationSet>("arm.fbx.kanim")));
        ASSERT_TRUE(animator.play("Bend", {.start = 0.3F * static_cast<float>(index)}));
    }
    scene.update(0.0F);
    environment = {.backdrop = glm::vec4(0, 0, 0, 1)};
    renderer->settings().shadow_maps = 1;
    const Image on_gpu = draw();
    EXPECT_THAT(calls->mesh_draws, ElementsAre(GlCalls::Draw{36, 3}, GlCalls::Draw{36, 3}));
    for (int index = 0; index < 3; ++index) {
        // On the line from the foot's corner to the top's, a little inside.
        const glm::dvec3 near_tip = 2.0 * glm::mix(Arm::tip(27 * index), glm::dvec3(-0.1, 0, 0), 0.15);
        EXPECT_NE(at(on_gpu, 3 * index - 3 + near_tip.x - 0.1, near_tip.y - 2), black) << index;
    }
    EXPECT_EQ(at(on_gpu, 3, 1.7), black);
    draw();
    EXPECT_THAT(calls->geometry, IsEmpty());
    renderer->settings().skinning = Skinning::Cpu;
    for (const std::uint64_t budget : {1U << 20U, 0U}) {
        renderer->settings().video_budget = budget;
        EXPECT_GT(psnr(draw(), on_gpu), 50.0);
    }
}

TEST_F(Pixels, EachInstanceHasItsOwnShapesAndTheCpuGivesTheSamePicture) {
    Arm arm = shaped_arm();
    use_dual_quaternions(arm);
    convert("arm.fbx", arm.file.binary(), {"--lods", "1"});
    for (const float weight : {0.0F, 1.0F, 2.0F}) {
        Animator& animator = scene.animator(add("arm.fbx", {{3 * weight - 4, -2, 0}, {1, 0, 0, 0}, glm::vec3(2)}));
        ASSERT_TRUE(animator.bind(load<AnimationSet>("arm.fbx.kanim")));
        ASSERT_TRUE(animator.play("Bend", {.start = weight == 0 ? 0.5F : 0.0F}));
        ASSERT_TRUE(animator.set_shape_weight("Lean", weight));
    }
    scene.update(0.0F);
    environment = {.backdrop = glm::vec4(0, 0, 0, 1)};
    renderer->settings().shadow_maps = 1;
    const Image on_gpu = draw();
    EXPECT_THAT(calls->mesh_draws, ElementsAre(GlCalls::Draw{36, 3}, GlCalls::Draw{36, 3}));
    EXPECT_NE(at(on_gpu, -1 + 0.95, 1.8), black);
    EXPECT_NE(at(on_gpu, 2 + 2.85, 1.8), black);
    EXPECT_EQ(at(on_gpu, 2, 1.8), black);
    renderer->settings().skinning = Skinning::Cpu;
    EXPECT_GT(psnr(draw(), on_gpu), 50.0);

    RenderSettings settings = renderer->settings();
    settings.skinning = Skinning::Gpu;
    calls->lacks_vertex_storage = true;
    renderer = Renderer::create(settings).value();
    EXPECT_GT(psnr(draw(), on_gpu), 50.0);
    EXPECT_THAT(calls->mesh_draws, AllOf(Not(IsEmpty()), testing::Each(GlCalls::Draw{36, 1})));
}

TEST_F(Pixels, RefusesWhatHasNoPictureAndDrawsAroundWhatIsMissing) {
    build();
    EXPECT_THAT(renderer->draw(scene, {.size = {0, 10}}).error().message(), HasSubstr("from 1 to 16384"));
    EXPECT_THAT(renderer->draw(scene, {.near_distance = 0}).error().message(), HasSubstr("near"));
    EXPECT_THAT(renderer->draw(scene, camera, {.sky = {load<Texture>("maps/wood.png.ktex")}}).error().message(),
                HasSubstr("cube"));
    std::filesystem::remove(path("out/cube.obj.0.kmesh"));
    add("cube.obj");
    add_square(glowing({0.5, 0, 0}), {{-3, 0, 0}});
    EXPECT_EQ(covered(draw()), 400U);
    ASSERT_EQ(renderer->errors().size(), 1U);
    EXPECT_THAT(renderer->errors()[0].file, HasSubstr("cube.obj.0.kmesh"));
}

} // namespace
} // namespace kiln::test
