#include "runtime/render/drawing.hpp"
#include "support/desktop.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

class Worlds : public Drawing {
protected:
    Worlds() {
        write("art/land.png", height_png(2, 2, [](int, int) { return 0; }));
    }

    World cooked(const std::string& level) {
        write("art/a.level.toml", level);
        build();
        std::ignore = cache.reload();
        return load_world(cache, "a.level.toml");
    }

    Image picture_of(World& world) {
        EXPECT_TRUE(renderer->draw(world, camera));
        EXPECT_EQ(renderer->errors().size(), 0U);
        return picture();
    }

    /// The ground's x and -z are then the x and y of `at`.
    Image from_above(World& world) {
        camera.position = {0, 20, 0};
        camera.rotation = glm::angleAxis(glm::radians(-90.0F), glm::vec3(1, 0, 0));
        return picture_of(world);
    }

    /// White light from all sides.
    const std::string even =
        "sun.intensity = 0\nsky = { zenith = [1, 1, 1], horizon = [1, 1, 1], ground = [1, 1, 1], ambient = 0.5 }\n";
    const std::string dark =
        "sun.intensity = 0\nsky = { zenith = [0, 0, 0], horizon = [0, 0, 0], ground = [0, 0, 0] }\n";
    const std::string land = "[terrain]\nheightmap = 'land.png'\nsize = [10, 5, 10]\n";

    /// Whether of red, green and blue just those are bright.
    static auto shows(bool r, bool g, bool b) {
        return testing::ResultOf(
            [](const Texel& color) { return std::array{color[0] > 120, color[1] > 120, color[2] > 120}; },
            ElementsAre(r, g, b));
    }
};

/// Rooms 6 metres each way along -Z, each with ten boxes, and with doorways on the left and the right in turn. The
/// first doorway leads outside.
std::string row_of_rooms(int count) {
    Dice dice;
    std::string text = "objects.cube = 'cube.obj'\nfog.end = 300\n" +
                       placed("cube", {-30, -1, 1}, "scale = [60, 1, 30]") + placed("cube", {2, 0, 6});
    for (int room = 0; room < count; ++room) {
        const double z = -6.0 * room;
        const double door = room % 2 == 0 ? -2 : 1;
        const auto wall = [&](const glm::dvec3& low, const glm::dvec3& size) {
            text +=
                placed("cube", low + glm::dvec3(0, 0, z), fmt::format("scale = [{}, {}, {}]", size.x, size.y, size.z));
        };
        wall({-3.1, -0.1, -6}, {6.2, 0.2, 6});
        wall({-3.1, 5.9, -6}, {6.2, 0.2, 6});
        wall({-3.1, 0, -6}, {0.2, 6, 6});
        wall({2.9, 0, -6}, {0.2, 6, 6});
        wall({-3, 0, -0.1}, {3 + door, 6, 0.2});
        wall({door + 1, 0, -0.1}, {2 - door, 6, 0.2});
        wall({door, 2, -0.1}, {1, 4, 0.2});
        for (int box = 0; box < 10; ++box) {
            wall(glm::dvec3(random_point(dice, 2)) + glm::dvec3(0, 2.5, -3), glm::dvec3(0.4));
        }
        text += fmt::format(
            "[[room]]\nname = 'r{0}'\nposition = [0, 0, {1}]\nsize = [6, 6, 6]\nfog_end = {2}\n"
            "[[light]]\nposition = [0, 4, {1}]\nintensity = 5\n[[emitter]]\nposition = [0, 1, {1}]\nrate = 9\n"
            "[[portal]]\nname = 'door{0}'\nfrom = 'r{0}'\nto = '{3}'\nposition = [{4}, 0, {5}]\nsize = [1, 2]\n",
            room, z - 3, 30 + room, room == 0 ? "" : fmt::format("r{}", room - 1), door + 0.5, z);
    }
    return text + placed("cube", {-3, 0, -6.0 * count - 0.1}, "scale = [6, 6, 0.2]");
}

TEST_F(Worlds, PortalCullingNeverChangesThePictureAndDrawsUnderAFifthOfARowOfRooms) {
    World world = cooked(row_of_rooms(20));
    world.update(1);
    renderer->settings().shadow_size = 128;
    Dice dice;
    for (int round = 0; round < 40; ++round) {
        const int room = dice.below(20);
        const glm::vec3 door(room % 2 == 0 ? -1.5F : 1.5F, 1, -6 * room);
        // In a doorway, outside, and anywhere in a room.
        const glm::vec3 eye = round % 4 == 0   ? door + random_point(dice, 0.25)
                              : round % 4 == 1 ? glm::vec3(0, 3, 7) + random_point(dice, 2.9)
                                               : glm::vec3(0, 3, door.z - 3) + random_point(dice, 2.7);
        camera = {.position = eye, .size = {96, 64}};
        camera.look_at(round % 4 == 1 ? glm::vec3(-1.5F, 1, 0) : door + random_point(dice, 2));
        world.set_portal_culling(true);
        const Image culled = picture_of(world);
        // From outside, all the rooms' outer walls may be in sight.
        EXPECT_LT(renderer->stats().instances, world.level()->count(LevelList::Placements) / (round % 4 == 1 ? 2 : 5))
            << round;
        world.set_portal_culling(false);
        ASSERT_TRUE(picture_of(world).texels == culled.texels) << round;
    }
    camera = {.position = {-1.5F, 1, -0.5F}, .size = {96, 64}};
    std::ignore = picture_of(world);
    const std::uint64_t in_view = renderer->stats().instances;
    world.set_portal_culling(true);
    std::ignore = picture_of(world);
    EXPECT_LT(renderer->stats().instances, in_view / 5);
}

TEST_F(Worlds, AShutPortalHidesTheRoomBehindIt) {
    World world = cooked(row_of_rooms(3));
    camera = {.position = {1.5F, 1, -4}};
    const auto seen_of_second_room = [&] {
        world.collect(camera, list);
        return std::count_if(list.instances().begin(), list.instances().end(),
                             [&](InstanceId id) { return world.scene().bounds(id)->max.z < -6.2F; });
    };
    EXPECT_GT(seen_of_second_room(), 0);
    ASSERT_TRUE(world.set_portal_open("door1", false));
    EXPECT_EQ(seen_of_second_room(), 0);
    EXPECT_FALSE(world.set_portal_open("gate", false));
    EXPECT_EQ(world.room_at({0, 1, -8}), 1U);
    EXPECT_FALSE(world.room_at({0, 1, 8}));
}

TEST_F(Worlds, EachRoomHasItsOwnLightsAndFog) {
    World world =
        cooked(dark + land +
               "layer = [{}]\n"
               "[[room]]\nname = 'a'\nposition = [-3, 0, 0]\nsize = [3, 30, 10]\nambient = [0, 0, 0]\n"
               "[[room]]\nname = 'b'\nsize = [3, 30, 10]\nambient = [0, 0.5, 0]\n"
               "[[room]]\nname = 'c'\nposition = [3, 0, 0]\nsize = [3, 30, 10]\nfog_color = [0, 0, 0.5]\nfog_end = 1\n"
               "[[light]]\nposition = [-2, 3, 0]\ncolor = [9, 0, 0]\n");
    world.set_portal_culling(false);
    const Image image = from_above(world);
    EXPECT_THAT(at(image, -3, 0), shows(true, false, false));
    EXPECT_THAT(at(image, -0.5, 0), shows(false, true, false));
    EXPECT_THAT(at(image, 3, 0), is_about(encoded({0, 0, 0.5})));
}

TEST_F(Worlds, LayersCoverTheGroundByASplatMap) {
    write("art/splat.png", png(paint(16, 16, [](int x, int y) {
              return y >= 8 ? texel(0, 0, 0) : x < 8 ? red : green;
          })));
    write("art/green.png", plain_png(green));
    World world = cooked(
        even + land +
        "splat = 'splat.png'\nlayer = [{ color = [1, 0, 0] }, { texture = 'green.png' }, { color = [0, 0, 1] }]");
    const Image image = from_above(world);
    EXPECT_THAT(at(image, -3, 3), shows(true, false, false));
    EXPECT_THAT(at(image, 3, 3), shows(false, true, false));
    EXPECT_THAT(at(image, 0, -3), shows(false, false, true));
}

TEST_F(Worlds, LayersCoverTheGroundBySlopeAndHeight) {
    write("art/land.png", height_png(31, 2, [](int x, int) { return std::clamp(x - 10, 0, 10) * 6553; }));
    World world = cooked(even + land +
                         "layer = [{ color = [1, 0, 0] }, { color = [0, 0, 1], height = [4, 9] }, { color = [0, 1, 0], "
                         "slope = [45, 90] }]");
    const Image image = from_above(world);
    EXPECT_THAT(at(image, -4, 0), shows(true, false, false));
    EXPECT_THAT(at(image, 0, 0), shows(false, true, false));
    EXPECT_THAT(at(image, 4, 0), shows(false, false, true));
}

TEST_F(Worlds, BakedShadowsAreDrawnWhereTheyFall) {
    World world = cooked(
        "sun = { direction = [1, -1, 1], color = [1, 1, 1], shadows = false }\nsky.ambient = 0\nobjects.cube = "
        "'cube.obj'\n" +
        land + "layer = [{}]\n" + placed("cube", {0, 2, 1}));
    const Image image = from_above(world);
    EXPECT_THAT(at(image, 3, -4), is_about(texel(0, 0, 0)));
    EXPECT_THAT(at(image, 3, 4), shows(true, true, true));
    EXPECT_THAT(at(image, -3, -4), shows(true, true, true));
}

TEST_F(Worlds, AnEmitterIsOneDrawWithSizeAndColourByAge) {
    write("art/white.png", plain_png(white));
    World world =
        cooked(dark +
               "[[emitter]]\nname = 'a'\nbursts = [[0, 2]]\nspeed = 0\nlife = 2\ntexture = 'white.png'\nsize = [0, 4]\n"
               "color = [[0.5, 0, 0], [0, 0.5, 0]]\nposition = [-2, 0, 0]\n"
               "[[emitter]]\nlike = 'a'\nposition = [2, 0, 0]\nblend = 'alpha'\ncolor = [0, 0, 0.8, 0.5]");
    std::ignore = picture_of(world);
    const std::uint64_t without = renderer->stats().draw_calls;
    world.update(1);
    const Image image = picture_of(world);
    EXPECT_EQ(renderer->stats().draw_calls, without + 2);
    EXPECT_THAT(at(image, -2, 0.9), is_about(encoded({0.5, 0.5, 0})));
    EXPECT_THAT(at(image, 2, 0), is_about(encoded({0, 0, 0.8 * 0.75})));
    EXPECT_EQ(covered(image), 2U * 20 * 20);
}

TEST_F(Worlds, GroundHasItsColourInAFormatWithoutSrgb) {
    write("art/kiln.toml", "[[rule]]\nmatch = 'red.png'\nformat = 'bc5'");
    write("art/red.png", plain_png(texel(128, 0, 0)));
    write("art/splat.png", png(paint(16, 16, [](int x, int) { return x < 8 ? red : green; })));
    const double light = std::pow((128 / 255.0 + 0.055) / 1.055, 2.4);
    World ground = cooked(
        even + land +
        fmt::format("splat = 'splat.png'\nlayer = [{{ texture = 'red.png' }}, {{ color = [{}, 0, 0] }}]", light));
    const Image image = from_above(ground);
    EXPECT_THAT(at(image, -3, 0), is_about(at(image, 3, 0)));
}

TEST_F(Worlds, RenderDrawsALevelFromItsSourceAsFromItsPack) {
    write("art/levels/a.level.toml", "objects.cube = '../cube.obj'\n" + placed("cube", {0, 0, 0}));
    write("art/broken.obj", "f 1 2 3");
    EXPECT_THAT(kiln({"render", "art/levels/a.level.toml", "-o", "source.png", "--size", "64"}).err,
                Not(HasSubstr("error")));
    std::filesystem::remove(path("art/broken.obj"));
    build({"--pack", "a.kpack"});
    EXPECT_THAT(kiln({"render", "a.kpack:levels/a.level.toml.klevel", "-o", "pack.png", "--size", "64", "--json"}).out,
                HasSubstr("\"triangles\": 12"));
    EXPECT_EQ(read("source.png"), read("pack.png"));
    EXPECT_THAT(kiln({"render", "out/levels/a.level.toml.klevel", "-o", "away.png", "--eye", "0,0,5", "--target",
                      "0,0,9", "--json"})
                    .out,
                HasSubstr("\"triangles\": 0"));
    EXPECT_EQ(kiln({"render", "art/levels/a.level.toml", "-o", "a.png", "--lod", "1"}).status, 2);
}

#ifndef _WIN32
using LevelWindow = Desktop;

TEST_F(LevelWindow, FollowsChangesToItsSource) {
    const std::string level = "objects.cube = 'cube.obj'\n" + placed("cube", {0, 0, 0});
    write("art/a.level.toml", level);
    start({KILN_PROGRAM, "view", "art/a.level.toml", "--size", "520x200"});
    wait_for_title("1 placement");
    write("art/a.level.toml", level + placed("cube", {2, 0, 0}));
    wait_for_title("2 placements");
    EXPECT_EQ(close(), 0);
}
#endif

} // namespace
} // namespace kiln::test
