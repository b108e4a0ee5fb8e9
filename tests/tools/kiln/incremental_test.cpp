#include <fstream>

#include "support/background.hpp"
#include "support/dice.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Incremental : public SmallProject {
protected:
    Incremental() { EXPECT_EQ(rebuild().with("built").size(), 4U); }

    /// What the next build cooks. It must leave what a clean one does.
    Words cooked() {
        const Built built = rebuild({"--explain"});
        explanation = built.outcome.out;
        EXPECT_TRUE(files_in("out") == clean_build());
        return built.with("built");
    }

    std::string explanation;
};

TEST_F(Incremental, ATouchedFileOrAFreshCheckoutCooksNothing) {
    const auto written = fs::last_write_time(path("out/cube.obj.kmodel"));
    write("art/cube.obj", read("art/cube.obj"));
    EXPECT_THAT(cooked(), IsEmpty());
    EXPECT_EQ(fs::last_write_time(path("out/cube.obj.kmodel")), written);

    fs::copy(path("art"), path("checkout"), fs::copy_options::recursive);
    fs::copy(path("out"), path("restored"), fs::copy_options::recursive);
    EXPECT_THAT(kiln({"build", "checkout", "-o", "restored"}).out, HasSubstr("0 built, 0 cached, 4 fresh"));
}

TEST_F(Incremental, AnEditThatKeepsSizeAndTimeIsSeen) {
    const auto written = fs::last_write_time(path("art/props/paints.mtl"));
    std::fstream(path("art/props/paints.mtl"), std::ios::in | std::ios::out) << "newmtl paint\nKd 0";
    fs::last_write_time(path("art/props/paints.mtl"), written);
    EXPECT_THAT(cooked(), ElementsAre("props/a.obj", "props/b.obj"));
    EXPECT_THAT(explanation, HasSubstr("built props/a.obj: props/paints.mtl changed"));
}

TEST_F(Incremental, ASourceCooksOnlyItself) {
    write("art/cube.obj", obj(art::quad()));
    EXPECT_THAT(cooked(), ElementsAre("cube.obj"));
    EXPECT_THAT(explanation, HasSubstr("built cube.obj: the source changed"));
}

TEST_F(Incremental, NewPixelsCookTheTextureAndNewTransparencyItsModelsToo) {
    write("art/maps/wood.png", plain_png(blue));
    EXPECT_THAT(cooked(), ElementsAre("maps/wood.png"));
    write("art/maps/wood.png", plain_png(texel(0, 0, 255, 128)));
    EXPECT_THAT(cooked(), ElementsAre("maps/wood.png", "props/a.obj", "props/b.obj"));
    EXPECT_EQ(model("props/a.obj").material(0).alpha_mode, AlphaMode::Blend);
}

TEST_F(Incremental, ARuleCooksOnlyWhatItChanges) {
    write("art/embeds.fbx", textured_fbx("gone.png", plain_png(green)).binary());
    rebuild();
    write("art/kiln.toml", "[[rule]]\nmatch = 'props/a.obj'\nscale = 2\n");
    EXPECT_THAT(cooked(), ElementsAre("props/a.obj"));
    EXPECT_THAT(explanation, HasSubstr("its settings changed"));
    write("art/kiln.toml",
          "# The same, said otherwise.\nlods = 16\nbudget = { triangles = 99 }\n[[rule]]\nscale = 2.0\nmatch = "
          "'**/a.*'\n");
    EXPECT_THAT(cooked(), IsEmpty());
    write("art/kiln.toml", "format = 'bc1'\n" + read("art/kiln.toml"));
    EXPECT_THAT(cooked(), ElementsAre("embeds.fbx", "maps/wood.png"));
}

TEST_F(Incremental, AMissingImageIsWarnedOfEachTimeUntilItAppears) {
    write("art/quad.fbx", textured_fbx("late.png").binary());
    const std::string warning = rebuild().outcome.err;
    EXPECT_THAT(warning, HasSubstr("art/quad.fbx: warning: texture 'late.png' was not found"));
    const Built again = rebuild();
    EXPECT_THAT(again.with("built"), IsEmpty());
    EXPECT_EQ(again.outcome.err, warning);

    write("art/far/away/late.png", plain_png(green));
    EXPECT_THAT(cooked(), ElementsAre("far/away/late.png", "quad.fbx"));
    EXPECT_THAT(explanation, HasSubstr("the search for 'late.png' now finds far/away/late.png"));
}

TEST_F(Incremental, ANearerImageTakesOverAndTheOldTextureGoes) {
    write("art/props/wood.png", plain_png(green));
    EXPECT_THAT(cooked(), ElementsAre("props/a.obj", "props/b.obj", "props/wood.png"));
    EXPECT_THAT(explanation, HasSubstr("removed maps/wood.png.ktex"));
    EXPECT_FALSE(fs::exists(path("out/maps")));
}

TEST_F(Incremental, ALibraryThatAppearsInAHiddenFolderIsSeen) {
    write("art/hidden.obj", painted_quad(".materials/secret.mtl"));
    rebuild();
    write("art/.materials/secret.mtl", "newmtl paint\nKd 1 0 0\n");
    EXPECT_THAT(cooked(), ElementsAre("hidden.obj"));
}

TEST_F(Incremental, AHiddenImageIsRememberedLikeAnyOther) {
    write("art/.maps/wood.png", plain_png(green));
    write("art/props/paints.mtl", "newmtl paint\nmap_Kd ../.maps/wood.png\n");
    EXPECT_THAT(cooked(), testing::Contains(".maps/wood.png"));
    EXPECT_THAT(cooked(), IsEmpty());
}

TEST_F(Incremental, RaisingALimitCooksNothingAndLoweringOneIsHeeded) {
    EXPECT_THAT(rebuild({"--limit", "triangles=99000000", "--limit", "memory_bytes=99000000000"}).with("built"),
                IsEmpty());
    EXPECT_THAT(rebuild({"--limit", "triangles=5"}).with("failed"), ElementsAre("cube.obj"));
}

TEST_F(Incremental, DamageInTheMiddleOfTheStateIsWarnedOfAndLosesOnlyThatPart) {
    write("out/.kiln/state", read("out/.kiln/state").replace(10, 4, "oops"));
    fs::remove(path("art/cube.obj"));
    EXPECT_THAT(rebuild().outcome.err, HasSubstr("[state]"));
    EXPECT_TRUE(files_in("out") == clean_build());
}

TEST_F(Incremental, AnotherKilnCooksEverythingAndStillRemovesWhatIsGone) {
    fs::remove(path("art/cube.obj"));
    const Outcome outcome = run({"env", "KILN_SALT=other", KILN_PROGRAM, "build", "art", "-o", "out", "--explain"});
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("props/a.obj: kiln itself changed"), HasSubstr("3 built")));
    EXPECT_TRUE(files_in("out") == clean_build());
}

TEST_F(Incremental, AnOutputThatWasRemovedOrChangedIsMadeAgain) {
    fs::remove(path("out/cube.obj.0.kmesh"));
    std::fstream(path("out/maps/wood.png.ktex"), std::ios::in | std::ios::out) << "scratch";
    EXPECT_THAT(cooked(), ElementsAre("cube.obj", "maps/wood.png"));
}

TEST_F(Incremental, OnlyWhatKilnWroteIsRemoved) {
    write("out/props/notes.txt", "mine");
    write("out/props/other.obj.kmodel", read("out/props/a.obj.kmodel"));
    write("out/props/b.obj.kmodel", "made by hand");
    fs::remove_all(path("art/props"));
    rebuild();
    EXPECT_THAT(names_in("out"), ElementsAre("cube.obj.0.kmesh", "cube.obj.kmodel", "props/b.obj.kmodel",
                                             "props/notes.txt", "props/other.obj.kmodel"));
}

TEST_F(Incremental, AFailedAssetKeepsItsLastGoodOutputAndTextures) {
    const auto good = files_in("out");
    write("art/props/a.obj", "f 1 2 3\n");
    write("art/props/b.obj", "f 1 2 3\n");
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT(rebuild().with("failed"), ElementsAre("props/a.obj", "props/b.obj"));
        EXPECT_TRUE(files_in("out") == good);
    }
    fs::remove_all(path("art/props"));
    EXPECT_THAT(cooked(), IsEmpty());
}

TEST_F(Incremental, AMistakeInTheRulesRemovesNothing) {
    const auto good = files_in("out");
    write("art/kiln.toml", "exclud = ['**']\n");
    EXPECT_EQ(rebuild().outcome.status, 1);
    EXPECT_TRUE(files_in("out") == good);
}

TEST_F(Incremental, ADamagedStateCostsOnlyTime) {
    const std::string state = read("out/.kiln/state");
    for (const std::string& damaged : {state.substr(0, state.size() / 2), "x" + state, std::string(), state + "tail"}) {
        write("out/.kiln/state", damaged);
        cooked();
        EXPECT_THAT(rebuild().with("built"), IsEmpty());
    }
}

TEST_F(Incremental, ADryRunSaysWhatABuildThenDoesAndChangesNothing) {
    write("art/props/paints.mtl", "newmtl paint\nKd 0 1 1\nmap_Kd wood.png\n");
    write("art/maps/wood.png", plain_png(blue));
    fs::remove(path("art/cube.obj"));
    const auto before = std::pair(files_in("out"), read("out/.kiln/state"));
    const Built dry = rebuild({"--dry-run"});
    EXPECT_THAT(dry.outcome.out, AllOf(HasSubstr("would build props/b.obj: props/paints.mtl changed"),
                                       HasSubstr("would remove cube.obj.kmodel")));
    EXPECT_TRUE(before == std::pair(files_in("out"), read("out/.kiln/state")));
    EXPECT_EQ(dry.with("built"), cooked());

    rebuild({"--dry-run", "--cache", "cache"}, "never");
    EXPECT_FALSE(fs::exists(path("never")) || fs::exists(path("cache")));
}

TEST_F(Incremental, WatchingBuildsEachChangeAndOutlivesAnError) {
    const Background watcher(path(""), {KILN_PROGRAM, "build", "art", "-o", "out", "--watch"});
    const auto said = [this](const std::string& text) {
        wait_until([&] { return read("log.txt").find(text) != std::string::npos; });
    };
    said("Watching art");
    write("art/kiln.toml", "lodz = 1\n");
    said("did you mean 'lods'");
    fs::remove(path("art/kiln.toml"));
    write("art/new/quad.obj", obj(art::quad()));
    wait_until([this] { return fs::exists(path("out/new/quad.obj.kmodel")); });
    fs::remove(path("art/cube.obj"));
    said("2 files removed");
    EXPECT_TRUE(files_in("out") == clean_build());
}

/// Few names in few folders, so that edits keep meeting.
class RandomEdits : public SmallProject {
protected:
    void edit() {
        const std::string folder = "art/" + pick({"", "props/", "maps/", "props/deep/"});
        const std::string image = pick({"wood.png", "WOOD.png", "stone.png"});
        const Words files = names_in("art");
        const std::string existing = "art/" + (files.empty() ? "none" : pick(files));
        std::error_code ignored;
        switch (dice.below(9)) {
            case 0:
                return write(folder + pick({"a.obj", "b.obj", "c.obj"}),
                             painted_quad(pick({"paints.mtl", "../paints.mtl", "other.mtl"})));
            case 1:
                return write(folder + pick({"paints.mtl", "other.mtl"}),
                             fmt::format("newmtl paint\nKd 0.{} 1 1\n{} {}\n", dice.below(3),
                                         pick({"map_Kd", "norm", "map_d"}), image));
            case 2:
                return write(folder + image,
                             plain_png(texel(dice.below(3) * 100, 128, 255, dice.below(2) == 0 ? 255 : 100)));
            case 3:
                return write(folder + "thing.fbx",
                             dice.below(2) == 0
                                 ? Arm().file.binary()
                                 : textured_fbx(image, dice.below(2) == 0 ? "" : plain_png(blue)).binary());
            case 4:
                return write("art/kiln.toml",
                             pick({"", "exclude = ['maps']\n", "format = 'bc1'\n"}) + "[[rule]]\nmatch = 'props/**'\n" +
                                 pick({"scale = 2", "use = 'data'", "drop_clips = true", "alpha = 'cutout'"}));
            case 5:
                fs::create_directories(path(folder));
                return fs::rename(path(existing), path(folder) / fs::path(existing).filename(), ignored);
            case 6:
                return fs::rename(path("art/props/deep"), path("art/" + pick({"maps", "moved"})), ignored);
            case 7:
                fs::remove(path("out/" + pick(names_in("out").empty() ? Words{"none"} : names_in("out"))));
                return;
            default:
                fs::remove(path(existing));
        }
    }

    std::string pick(const Words& words) { return words[static_cast<std::size_t>(dice.below(words.size()))]; }

    Dice dice;
};

class RandomEditsBySeed : public RandomEdits, public testing::WithParamInterface<std::uint32_t> {};

TEST_P(RandomEditsBySeed, AfterEachTheOutputEqualsACleanBuilds) {
    dice = Dice(GetParam());
    const Words flags = GetParam() % 2 == 0 ? Words{"--cache", "cache"} : Words();
    for (int step = 0; step < 30; ++step) {
        for (int edits = 1 + dice.below(3); edits > 0; --edits) {
            edit();
        }
        const Built incremental = rebuild(flags);
        fs::remove_all(path("clean"));
        const Built clean = rebuild({}, "clean");
        ASSERT_EQ(incremental.outcome.status, 0) << step << incremental.outcome.err;
        ASSERT_EQ(incremental.outcome.err, clean.outcome.err) << step;
        ASSERT_EQ(names_in("out"), names_in("clean")) << step;
        ASSERT_TRUE(files_in("out") == files_in("clean")) << step;
    }
    EXPECT_THAT(rebuild(flags).with("built"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Incremental, RandomEditsBySeed, testing::Range(1U, 5U));

} // namespace
} // namespace kiln::test
