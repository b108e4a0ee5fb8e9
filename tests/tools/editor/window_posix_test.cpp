// The editor, with real events.

#include <csignal>

#include "kiln/world.hpp"
#include "support/desktop.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

class EditorWindow : public Desktop {
protected:
    /// Builds the art, and gives the level's world to `look`.
    void cook(const std::function<void(World&)>& look) const {
        build();
        Mounts mounts;
        ASSERT_TRUE(mounts.add(path("out").string()));
        ResourceCache cache(mounts);
        World world = load_world(cache, "a.level.toml");
        look(world);
    }

    void edit() { start({KILN_PROGRAM, "edit", "art/a.level.toml", "--eye", "3,10,8", "--target", "3,0,-2"}); }

    void save() const {
        send({"key", "ctrl+s"});
        wait_for_title("a.level.toml, ");
    }

    void drag(const glm::ivec2& from, const glm::ivec2& to) const {
        send({"mousemove", std::to_string(from.x), std::to_string(from.y), "mousedown", "1", "mousemove",
              std::to_string(to.x), std::to_string(to.y), "mouseup", "1"});
    }

    /// Where a point is in the window of `edit`.
    static glm::ivec2 pixel_of(const glm::vec3& point) {
        Camera camera{.position = {3, 10, 8}, .size = {1280, 800}};
        camera.look_at({3, 0, -2});
        return glm::round(*camera.project(point));
    }
};

TEST_F(EditorWindow, PlacesUndoesRedoesAndSavesInANewLevel) {
    edit();
    wait_for_title("a.level.toml (unsaved), 0 placements");
    // One of the built models, which depends on the stack's font; and then the ground.
    click(40, 312);
    const glm::ivec2 pixel = pixel_of({5, 0, -1});
    click(pixel.x, pixel.y);
    wait_for_title(", 1 placement ");
    send({"key", "ctrl+z"});
    wait_for_title(", 0 placements");
    send({"key", "ctrl+y"});
    wait_for_title(", 1 placement ");
    EXPECT_FALSE(std::filesystem::exists(path("art/a.level.toml")));
    save();
    EXPECT_EQ(close("ctrl+q"), 0);
    cook([](World& world) {
        ASSERT_EQ(world.level()->count(LevelList::Placements), 1U);
        EXPECT_THAT(world.level()->object(0).model, testing::AnyOf("cube.obj.kmodel", "props/a.obj.kmodel"));
        EXPECT_LT(glm::distance(world.level()->placement(0).transform.translation, {5, 0, -1}), 0.05F);
    });
}

TEST_F(EditorWindow, MovesScalesTurnsDuplicatesAndAsksBeforeItQuits) {
    const std::string before = "[objects]\ncube = 'cube.obj' # mine\n\n" + placed("cube", {3, 0, -2});
    write("art/a.level.toml", before);
    edit();
    const float top = 1;
    drag(pixel_of({3.25F, top, -1.75F}), pixel_of({0.25F, top, -0.75F}));
    wait_for_title("(unsaved), 1 placement");
    // It doubles over 150 pixels, and turns by half a degree a pixel.
    const glm::ivec2 lid = pixel_of({0.6F, top, -0.5F});
    for (const auto& [tool, pixels] : {std::pair("3", 150), {"2", 180}}) {
        send({"key", tool});
        drag(lid, lid + glm::ivec2(pixels, 0));
    }
    send({"key", "ctrl+d"});
    wait_for_title("(unsaved), 2 placements");
    // Asked, and cancelled.
    send({"key", "ctrl+q", "Escape", "ctrl+d"});
    wait_for_title("(unsaved), 3 placements");
    send({"key", "Delete"});
    wait_for_title("(unsaved), 2 placements");
    EXPECT_EQ(read("art/a.level.toml"), before);
    send({"key", "ctrl+q"});
    EXPECT_EQ(close("Return"), 0);
    EXPECT_THAT(read("art/a.level.toml"), AllOf(HasSubstr("# mine"), HasSubstr("scale = 2\nrotation = 90\n")));
    cook([](World& world) {
        ASSERT_EQ(world.level()->count(LevelList::Placements), 2U);
        EXPECT_LT(glm::distance(world.level()->placement(0).transform.translation, {0, 0, -1}), 0.05F);
        EXPECT_LT(glm::distance(world.level()->placement(1).transform.translation, {1, 0, -1}), 0.05F);
    });
}

TEST_F(EditorWindow, ARingTurnsTheSelectionAndItStaysOnTheGround) {
    write("art/beam.obj", obj(cube().transformed(scaled(4, 1, 1) * moved(-0.5, -0.5, -0.5))));
    write("art/a.level.toml", "objects.beam = 'beam.obj'\n" + placed("beam", {3, 0.5, -2}));
    edit();
    const glm::vec3 pivot(3, 0.5F, -2);
    const glm::ivec2 lid = pixel_of({4.5F, 1, -2});
    click(lid.x, lid.y);
    send({"key", "2"});
    // A ring's radius is 90 pixels.
    const float radius = 90.0F / static_cast<float>(pixel_of(pivot + glm::vec3(1, 0, 0)).x - pixel_of(pivot).x);
    const float side = radius * std::sqrt(0.5F);
    drag(pixel_of(pivot + glm::vec3(side, side, 0)), pixel_of(pivot + glm::vec3(-3, 3, 0)));
    wait_for_title("(unsaved)");
    save();
    EXPECT_EQ(close("ctrl+q"), 0);
    cook([](World& world) {
        const Transform place = world.level()->placement(0).transform;
        EXPECT_LT(glm::distance(place.rotation * glm::vec3(1, 0, 0), {0, 1, 0}), 0.03F);
        EXPECT_NEAR(world.scene().bounds(world.instance(0))->min.y, 0, 0.01);
    });
}

TEST_F(EditorWindow, ShowsAThumbnailAndAPreviewAndScattersAndErases) {
    std::filesystem::remove(path("art/cube.obj"));
    write("art/maps/wood.png", plain_png(red));
    write("art/props/a.obj",
          art::obj_text({{"a", cube().transformed(moved(-0.5, -0.5, -0.5)), "paint"}}, "paints.mtl"));
    write("art/unused.obj", "f 1 2 3\n");
    edit();
    const auto is_red = [this](const glm::ivec2& pixel) {
        const Texel color = screen().texels[pixel.y * 1280 + pixel.x];
        return color[0] > 60 + color[1];
    };
    wait_until([&] { return is_red({40, 312}); });
    click(40, 312);
    const glm::ivec2 pixel = pixel_of({3, 0, -2});
    send({"mousemove", std::to_string(pixel.x), std::to_string(pixel.y)});
    wait_until([&] { return is_red(pixel_of({3, 1, -2})); });
    wait_for_title(", 0 placements");

    send({"key", "0", "mousedown", "1", "sleep", "1", "mouseup", "1"});
    wait_until([this] {
        return std::filesystem::exists(path("art/a.level.toml.unsaved")) &&
               read("art/a.level.toml.unsaved").find("[[place]]") != std::string::npos;
    });
    save();
    std::filesystem::remove(path("art/unused.obj"));
    cook([](World& world) {
        ASSERT_GT(world.level()->count(LevelList::Placements), 4U);
        EXPECT_NEAR(world.scene().bounds(world.instance(0))->min.y, 0, 0.01);
    });
    send({"keydown", "shift", "mousedown", "1", "sleep", "1", "mouseup", "1", "keyup", "shift"});
    wait_for_title(", 0 placements");
    EXPECT_THAT(read("window.txt"), Not(HasSubstr("unused.obj")));
}

TEST_F(EditorWindow, PaintsALayerAndShowsItAtOnce) {
    write("art/flat.png", height_png(2, 2, [](int, int) { return 0; }));
    write("art/a.level.toml",
          "[terrain]\nheightmap = 'flat.png'\nsize = [64, 1, 64]\n"
          "layer = [{color = [0, 0, 1]}, {color = [0, 1, 0]}]\n");
    edit();
    const auto is_blue = [this] {
        const Texel color = screen().texels[400 * 1280 + 640];
        return color[2] > 60 + color[1];
    };
    EXPECT_FALSE(is_blue());
    send({"key", "9", "mousemove", "640", "400", "mousedown", "1"});
    wait_until(is_blue);
    send({"mouseup", "1", "key", "ctrl+z"});
    wait_until([&] { return !is_blue(); });
}

TEST_F(EditorWindow, WorkSurvivesAKillAndIsOfferedAtTheNextStart) {
    write("art/a.level.toml", "[objects]\ncube = 'cube.obj'\n\n" + placed("cube", {3, 0, -2}));
    edit();
    const glm::ivec2 lid = pixel_of({3.5F, 1, -1.5F});
    click(lid.x, lid.y);
    send({"key", "ctrl+d"});
    wait_until([this] { return std::filesystem::exists(path("art/a.level.toml.unsaved")); });
    end_by_signal(SIGKILL);

    write("art/a.level.toml", read("art/a.level.toml") + placed("cube", {9, 0, 9}));
    edit();
    wait_for_title("(recover?), 2 placements");
    send({"mousemove", "510", "110", "key", "Return"});
    wait_for_title("(unsaved), 3 placements");
    save();
    EXPECT_EQ(close("ctrl+q"), 0);
    EXPECT_THAT(names_in("art"), Not(testing::Contains(HasSubstr(".unsaved"))));
    cook([](World& world) { EXPECT_EQ(world.level()->count(LevelList::Placements), 3U); });
}

TEST_F(EditorWindow, AStackStaysOneWhenItIsMovedOntoALedge) {
    write("art/a.level.toml", "objects.cube = 'cube.obj'\n" + placed("cube", {3, 0, -2}) + placed("cube", {3, 1, -2}) +
                                  placed("cube", {-2, -3.5F, -4}, "scale = 4"));
    edit();
    const glm::ivec2 foot = pixel_of({3.5F, 0.5F, -1});
    const glm::ivec2 lid = pixel_of({3.5F, 2, -1.5F});
    click(foot.x, foot.y);
    send({"keydown", "shift"});
    click(lid.x, lid.y);
    send({"keyup", "shift"});
    drag(lid, pixel_of({0.5F, 2, -1.5F}));
    wait_for_title("(unsaved)");
    save();
    EXPECT_EQ(close("ctrl+q"), 0);
    cook([](World& world) {
        EXPECT_LT(glm::distance(world.level()->placement(0).transform.translation, {0, 0.5F, -2}), 0.05F);
        EXPECT_LT(glm::distance(world.level()->placement(1).transform.translation, {0, 1.5F, -2}), 0.05F);
    });
}

} // namespace
} // namespace kiln::test
