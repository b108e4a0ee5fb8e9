// `kiln render` and `kiln report`.

#include <csignal>

#include "support/background.hpp"
#include "tools/kiln-gl/pictures.hpp"

namespace kiln::test {
namespace {

TEST_F(Pictures, FramesAnyModelWholeAndLargeWithNoOptions) {
    for (const Shape& shape :
         {cube().transformed(scaled(1e-3, 1e-3, 1e-3)), cube().transformed(moved(500, -300, 90) * scaled(400, 20, 20)),
          art::quad().transformed(turned(1, 180)), art::quad().transformed(turned(0, 90))}) {
        write("art/thing.obj", obj(shape));
        const glm::dvec4 margins = margins_of(render({"art/thing.obj", "--size", "160x120"}));
        EXPECT_NEAR(std::min(margins.x + margins.z, margins.y + margins.w), 0.16, 0.03);
        EXPECT_NEAR(margins.x, margins.z, 0.06);
        EXPECT_NEAR(margins.y, margins.w, 0.06);
    }
}

TEST_F(Pictures, ASourceItsBuildAndItsPackGiveOnePicture) {
    build({"--pack", "game.kpack"});
    const Image image = render({"out/props/a.obj.kmodel"});
    EXPECT_EQ(glm::uvec2(image.width, image.height), glm::uvec2(1024, 768));
    EXPECT_EQ(counts["triangles"], 2);
    EXPECT_EQ(counts["draw_calls"], 2);
    EXPECT_EQ(counts["mesh_uploads"], 1);
    EXPECT_GT(counts["bytes_uploaded"], load<Mesh>("props/a.obj.0.kmesh")->data().size());
    EXPECT_EQ(render({"game.kpack:props/a.obj.kmodel"}).texels, image.texels);
    EXPECT_EQ(render({"art/props/a.obj"}).texels, image.texels);
    std::filesystem::remove_all(path("out/.kiln"));
    EXPECT_EQ(render({"out/props/a.obj.kmodel"}).texels, image.texels);
    EXPECT_EQ(render({"art/props/a.obj", "--background", "transparent", "--size", "20"}).texels[0][3], 0);
    EXPECT_EQ(render({"art/props/a.obj", "--background", "#102080", "--size", "20"}).texels[0], texel(16, 32, 128));
}

TEST_F(Pictures, PosesAndMakesSheetsOfLodsAndFrames) {
    convert("ball.obj", obj(art::sphere(1, 16, 32)));
    const Model ball = model("ball.obj");
    std::uint64_t all = 0;
    for (std::size_t lod = 0; lod < ball.lod_count(); ++lod) {
        all += ball.lod(lod).triangles;
    }
    render({"out/ball.obj.kmodel", "--sheet", "lods", "--size", "400x300"});
    EXPECT_EQ(counts["triangles"], all);
    EXPECT_EQ(counts["mesh_uploads"], 1);
    render({"out/ball.obj.kmodel", "--lod", "2", "--size", "50"});
    EXPECT_EQ(counts["triangles"], ball.lod(2).triangles);

    convert("arm.fbx", Arm().file.binary());
    write("art/moves.fbx", Arm(false).file.binary());
    const auto width_at = [this](const Words& more) {
        Words words = {"out/arm.fbx.kmodel", "--size", "200", "--yaw", "0", "--pitch", "0"};
        words.insert(words.end(), more.begin(), more.end());
        const glm::dvec4 margins = margins_of(render(words));
        return (1 - margins.x - margins.z) / (1 - margins.y - margins.w);
    };
    EXPECT_NEAR(width_at({}), 0.1, 0.02);
    EXPECT_NEAR(width_at({"--time", "9"}), 1.0, 0.04);
    EXPECT_NEAR(width_at({"--anim", "art/moves.fbx", "--clip", "Bend", "--time", "1", "--cpu-skinning"}), 1.0, 0.04);
    render({"out/arm.fbx.kmodel", "--frames", "5", "--size", "200"});
    EXPECT_EQ(counts["triangles"], 5 * 12);
}

TEST_F(Pictures, ASheetShowsAClipThatTravelsOnTheSpot) {
    Arm arm;
    arm.file.animate(arm.bend, arm.upper, "Lcl Translation", 2, {{0, 0}, {1, 50}});
    write("art/arm.fbx", arm.file.binary());
    const glm::dvec4 margins =
        margins_of(render({"art/arm.fbx", "--frames", "2", "--size", "160x80", "--yaw", "90", "--pitch", "0"}));
    EXPECT_NEAR(margins.y + margins.w, 0.16, 0.05);
}

TEST_F(Pictures, AFolderInsideABuildFindsTheTexturesOutsideIt) {
    build();
    const Outcome outcome = kiln({"report", "out/props", "-o", "props.html"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(read("props.html"), AllOf(HasSubstr(">a.obj.kmodel<"), Not(HasSubstr("cube.obj"))));
}

#ifndef _WIN32
TEST_F(Pictures, AnInterruptedCookLeavesNoTemporaryFiles) {
    write("art/slow.obj", slow_model());
    std::filesystem::create_directory(path("tmp"));
    Background program(
        path(""), {"env", "TMPDIR=" + path("tmp").string(), KILN_PROGRAM, "render", "art/slow.obj", "-o", "slow.png"});
    // A folder in its folder shows that it is ready for the signal.
    wait_until([this] {
        std::error_code gone;
        const std::filesystem::directory_iterator first(path("tmp"));
        return std::filesystem::exists(path("slow.png")) ||
               (first != end(first) && !std::filesystem::is_empty(first->path(), gone));
    });
    ::kill(program.id(), SIGTERM);
    program.wait();
    EXPECT_TRUE(std::filesystem::is_empty(path("tmp")));
}

TEST_F(Pictures, TheDriverLoadsTheSystemsLibrariesAndNotCopiesThatCameWithKiln) {
    build();
    const Outcome outcome = run({"env", "LD_DEBUG=libs", KILN_PROGRAM, "render", "out/cube.obj.kmodel", "-o", "a.png"});
    ASSERT_EQ(outcome.status, 0);
    if (!std::filesystem::exists("/usr/share/glvnd")) {
        GTEST_SKIP() << "the system has no driver of its own";
    }
    std::istringstream lines(outcome.err);
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line);) {
        if (testing::Value(line, testing::ContainsRegex("calling init: .*/lib(drm|EGL|GLdispatch|wayland|X11|xcb)"))) {
            EXPECT_THAT(line, testing::ContainsRegex("calling init: (/usr)?/lib"));
            ++count;
        }
    }
    EXPECT_GT(count, 0U);
}
#endif

TEST_F(Pictures, SaysWhatIsWrongAndWritesNothing) {
    build({"--pack", "game.kpack"});
    write("art/broken.obj", "f 1 2 3\n");
    std::filesystem::remove(path("out/maps/wood.png.ktex"));
    for (const auto& [words, status, said] : std::vector<std::tuple<Words, int, std::string>>{
             {{"out/props/a.obj.kmodel"}, 1, "out/maps/wood.png.ktex: error"},
             {{"nothing.kmodel"}, 1, "nothing.kmodel: error"},
             {{"art/broken.obj"}, 1, "art/broken.obj:1: error"},
             {{"game.kpack"}, 1, "as in game.kpack:cube.obj.kmodel"},
             {{"out/cube.obj.kmodel", "--lod", "9"}, 1, "no LOD 9"},
             {{"out/cube.obj.kmodel", "--clip", "Walk"}, 1, "--anim"},
             {{"out/cube.obj.kmodel", "--sky", "game.kpack:maps/wood.png.ktex"}, 1, "[[cube]]"},
             {{"out/cube.obj.kmodel", "--size", "9000x1"}, 2, "8192"}}) {
        Words call = {"render", "-o", "picture.png"};
        call.insert(call.end(), words.begin(), words.end());
        const Outcome outcome = kiln(call);
        EXPECT_EQ(outcome.status, status) << words[0];
        EXPECT_THAT(outcome.err, HasSubstr(said));
    }
    EXPECT_FALSE(std::filesystem::exists(path("picture.png")));
}

TEST_F(Pictures, TheReportHasThumbnailsWarningsAndFailuresWithNamesAsText) {
    KILN_NEEDS_POSIX("names with < in them")
    write("art/<b>&'.obj", art::obj_text({{"cube", cube(), "paint"}}, "<script>.mtl"));
    write("art/broken.obj", "f 1 2 3\n");
    ASSERT_EQ(rebuild().outcome.status, 1);
    ASSERT_EQ(kiln({"report", "out", "-o", "out/report.html"}).status, 0);
    const std::string page = read("out/report.html");
    EXPECT_THAT(page, AllOf(HasSubstr("&#60;b&#62;&#38;&#39;.obj.kmodel"), Not(HasSubstr("<b>")),
                            HasSubstr("&#60;script&#62;.mtl"), HasSubstr("broken.obj:1: error"),
                            Not(HasSubstr("http:")), HasSubstr("6 assets"), HasSubstr("1 error and 2 warnings")));
    const Outcome decoded =
        run({"sh", "-c",
             R"(grep -o 'base64,[^"]*' out/report.html | cut -c8- >all; head -1 all | base64 -d; wc -l <all >&2)"});
    EXPECT_EQ(decoded.err, "5\n");
    EXPECT_GT(covered(pipeline::read_image(pipeline::as_bytes(decoded.out), {})), 96U * 96U / 4);
    ASSERT_EQ(kiln({"report", "out", "-o", "out/report.html"}).status, 0);
    EXPECT_EQ(read("out/report.html"), page);

    write("out/cube.obj.0.kmesh", "damaged");
    EXPECT_EQ(kiln({"report", "out", "-o", "report.html"}).status, 1);
    EXPECT_THAT(read("report.html"), HasSubstr("cube.obj.0.kmesh: error"));
    EXPECT_THAT(kiln({"report", "art", "-o", "report.html"}).err, HasSubstr("not a build's output"));
}

using NoGraphics = SmallProject;

TEST_F(NoGraphics, EachCommandSaysWhatToDo) {
    KILN_NEEDS_POSIX("a way to hide the driver")
    build();
    const auto without = [this](const Words& words) {
        Words call = {"env",
                      "-u",
                      "DISPLAY",
                      "-u",
                      "WAYLAND_DISPLAY",
                      "-u",
                      "XDG_RUNTIME_DIR",
                      "__EGL_VENDOR_LIBRARY_FILENAMES=none.json",
                      KILN_PROGRAM};
        call.insert(call.end(), words.begin(), words.end());
        return run(call);
    };
    for (const auto& [words, said] :
         {std::pair<Words, std::string>{{"render", "art/cube.obj", "-o", "a.png"}, "install Mesa"},
          {{"report", "out", "-o", "a.html"}, "--no-thumbnails"},
          {{"view", "out"}, "xvfb-run"}}) {
        const Outcome outcome = without(words);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(said), HasSubstr("[graphics]")));
    }
    EXPECT_EQ(without({"report", "out", "-o", "a.html", "--no-thumbnails"}).status, 0);
    EXPECT_THAT(read("a.html"), HasSubstr("cube.obj.kmodel"));
    EXPECT_THAT(run({"ldd", KILN_PROGRAM}).out, Not(testing::ContainsRegex("lib(E?GL|X11|epoxy|glfw)")));
}

} // namespace
} // namespace kiln::test
