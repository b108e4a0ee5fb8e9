// The viewer and the samples, in real windows with real events.

#include "support/desktop.hpp"

namespace kiln::test {
namespace {

class Windows : public Desktop {
protected:
    /// Of the pixels between the viewer's panels, those in which that channel is well above the other two.
    [[nodiscard]] int count_of(std::size_t channel) const {
        const Image image = screen();
        int count = 0;
        for (std::size_t index = 0; index < image.texels.size(); ++index) {
            const Texel& pixel = image.texels[index];
            const bool between = index % image.width > 300 && index % image.width < 980;
            count +=
                between && pixel[channel] > 60 + std::max(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]) ? 1 : 0;
        }
        return count;
    }
};

TEST_F(Windows, TheViewerCooksASourceOrbitsItAndFollowsChanges) {
    write("art/maps/wood.png", plain_png(red));
    start({KILN_PROGRAM, "view", "art/props/a.obj"});
    const int framed = count_of(0);
    EXPECT_GT(framed, 100'000);
    send({"click", "--repeat", "4", "5"});
    wait_until([&] { return count_of(0) < framed / 2; });
    send({"key", "f"});
    wait_until([&] { return count_of(0) == framed; });

    write("art/maps/wood.png", plain_png(green));
    wait_until([&] { return count_of(1) > 100'000; });
    // Half way round, its back is to the eye.
    send({"mousedown", "1", "mousemove", "890", "100", "mouseup", "1"});
    wait_until([&] { return count_of(1) == 0; });
    write("art/props/a.obj", obj(cube()));
    wait_for_title("12 triangles");
    EXPECT_EQ(close(), 0);
    EXPECT_THAT(names_in("tmp"), IsEmpty());
}

TEST_F(Windows, TheViewerOutlastsABrokenSourceAndStepsThroughChannels) {
    write("art/cube.obj", "f 1 2 3\n");
    start({KILN_PROGRAM, "view", "art/cube.obj", "--yaw", "0", "--pitch", "0"});
    wait_for_title("Nothing could be cooked");
    write("art/cube.obj", obj(cube()));
    wait_for_title("12 triangles");
    EXPECT_EQ(count_of(2), 0);
    send({"key", "v"});
    wait_for_title("albedo");
    send({"key", "v"});
    // Its front faces +Z.
    wait_until([this] { return count_of(2) > 100'000; });
    EXPECT_EQ(close(), 0);
}

TEST_F(Windows, TheViewerFollowsANewKilnTomlAndWaitsForALevelToBeMended) {
    write("art/ball.obj", obj(art::sphere(1, 16, 32)));
    start({KILN_PROGRAM, "view", "art/ball.obj", "--lod", "3"});
    wait_for_title("LOD 3");
    write("art/kiln.toml", "lods = 2");
    wait_for_title("LOD 1");
    EXPECT_EQ(close(), 0);

    write("art/a.level.toml", "objects.cube = 'cube.obj'\n[[place]]\nobject = 'cube'\n");
    write("art/cube.obj", "f 1 2 3\n");
    start({KILN_PROGRAM, "view", "art/a.level.toml"});
    wait_for_title("Nothing could be cooked");
    write("art/cube.obj", obj(cube()));
    wait_for_title("1 placement");
    EXPECT_EQ(close(), 0);
}

TEST_F(Windows, TheViewerOpensATexture) {
    write("art/maps/wood.png", plain_png(green));
    build();
    start({KILN_PROGRAM, "view", "out/maps/wood.png.ktex"});
    wait_until([this] { return count_of(1) > 100'000; });
    EXPECT_EQ(close(), 0);
}

TEST_F(Windows, TheViewerShowsCollisionShapesInGreen) {
    write("art/kiln.toml", "[[rule]]\nmatch = 'cube.obj'\ncollision = 'hull'\n");
    build();
    start({KILN_PROGRAM, "view", "out/cube.obj.kmodel"});
    const int without = count_of(1);
    send({"key", "c"});
    wait_until([&] { return count_of(1) > without + 300; });
    EXPECT_EQ(close(), 0);
}

TEST_F(Windows, TheViewerListsAPackStepsThroughLodsAndPlaysAClip) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/ball.obj", obj(art::sphere(1, 16, 32)));
    build({"--pack", "game.kpack"});
    start({KILN_PROGRAM, "view", "game.kpack", "--clip", "Bend"});
    wait_for_title("arm.fbx.kmodel, LOD 0, 12 triangles, Bend");
    send({"key", "Down", "Right", "Right"});
    wait_for_title(fmt::format("ball.obj.kmodel, LOD 2, {} triangles - kiln", model("ball.obj").lod(2).triangles));
    // The slider's right end, and the third line of the list.
    click(1170, 38);
    wait_for_title(fmt::format("LOD {}", model("ball.obj").lod_count() - 1));
    click(100, 98);
    wait_for_title("cube.obj.kmodel");

    write("art/cube.obj", obj(art::quad()));
    build({"--pack", "game.kpack"});
    wait_for_title(", 2 triangles");
    EXPECT_EQ(close(), 0);
}

TEST_F(Windows, TheSamplesShowTheirArt) {
    // The chairs are red, and the crowd is green.
    for (const auto& [sample, channel] : {std::pair(KILN_CLASSROOM_SAMPLE, 0), {KILN_CROWD_SAMPLE, 1}}) {
        start({sample, KILN_COOKED_SAMPLE_ART});
        wait_until([this, channel = channel] { return count_of(channel) > 5000; });
        EXPECT_EQ(close(), 0);
    }
}

TEST_F(Windows, TheGameStartsPausesRestartsAndQuits) {
    // Only while it is played is there a health bar.
    const auto is_played = [this] {
        const Image image = screen();
        const Texel pixel = image.texels[36 * image.width + 250];
        return pixel[0] > 200 && pixel[1] < 60;
    };
    start({KILN_BARROW});
    EXPECT_FALSE(is_played());
    click(640, 360);
    wait_until(is_played);
    send({"key", "Escape"});
    wait_for_title("paused");
    send({"key", "r"});
    wait_until(is_played);
    send({"key", "Escape"});
    wait_for_title("paused");
    EXPECT_EQ(close("q"), 0);
}

} // namespace
} // namespace kiln::test
