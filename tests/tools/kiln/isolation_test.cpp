#include "support/background.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Isolation : public SmallProject {
protected:
    // These tests are about processes and files, and the measuring simplifier would take most of their time.
    Isolation() { write("art/kiln.toml", "effort = 'fast'\n"); }

    /// Does something to the worker that cooks the first source, and returns what the build said.
    std::string build_with_mishap(void (*mishap)(int)) {
        write("art/a_slow.obj", slow_model());
        Background build(path(""), logged_build());
        mishap(started_worker());
        EXPECT_EQ(build.wait(), 1);
        EXPECT_THAT(read("log.txt"), HasSubstr("4 built, 0 cached, 0 fresh, 1 failed"));
        return read("log.txt");
    }

    static Words logged_build(Words flags = {}) {
        flags.insert(flags.begin(), {KILN_PROGRAM, "build", "art", "-o", "out", "-j", "1", "--log", "steps.txt"});
        return flags;
    }

    /// Returns the worker of a logged build, once it has come to that step of the slow source.
    int started_worker(const std::string& step = "importing") const {
        std::string log;
        std::size_t at = 0;
        wait_until([&] {
            log = read("steps.txt");
            at = log.find("a_slow.obj: " + step);
            return at != std::string::npos;
        });
        return std::stoi(log.substr(log.rfind("worker ", at) + std::string_view("worker ").size()));
    }

    void write_many(int count, int rings) const {
        for (int index = 0; index < count; ++index) {
            write(fmt::format("art/many/{}/ball.obj", index), obj(art::sphere(1 + index, rings, 8)));
        }
    }
};

TEST_F(Isolation, ACrashFailsThatAssetByNameAndTheRestAreBuilt) {
    EXPECT_THAT(build_with_mishap(crash_process),
                AllOf(HasSubstr("art/a_slow.obj: error: the process that cooked it crashed"), HasSubstr("[crashed]"),
                      has_pattern("while (starting|importing|preparing|cooking)")));
}

TEST_F(Isolation, AHangFailsThatAssetAtItsTimeLimit) {
    write("art/kiln.toml", "[[rule]]\nmatch = 'a_slow.obj'\nlimits = { seconds = 2 }\n");
    EXPECT_THAT(build_with_mishap(pause_process),
                HasSubstr("art/a_slow.obj: error: cooking it went past the limit 'seconds' of 2"));
}

TEST_F(Isolation, AnAssetThatTakesTooMuchMemoryFails) {
    write("art/large.obj", obj(art::sphere(1, 500, 800)));
    write("art/kiln.toml", "[[rule]]\nmatch = 'large.obj'\nlimits = { memory_bytes = 1000000 }\n");
    const Built built = rebuild();
    EXPECT_THAT(built.with("failed"), ElementsAre("large.obj"));
    EXPECT_THAT(built.outcome.err, HasSubstr("cooking it went past the limit 'memory_bytes'"));
}

TEST_F(Isolation, WorkersEndWithTheirBuild) {
    write("art/a_slow.obj", slow_model());
    std::optional<Background> build(std::in_place, path(""), logged_build());
    const int worker = started_worker();
    ASSERT_TRUE(is_running(worker));
    build.reset();
    wait_until([&] { return !is_running(worker); });
}

TEST_F(Isolation, AfterAKillNothingIsCorruptAndTheNextBuildEqualsACleanOne) {
    for (int round = 0; round < 8; ++round) {
        write_many(40, 4 + round);
        const std::string mark = fmt::format("out/many/{}/ball.obj.0.kmesh", round);
        const std::string before = read(mark);
        {
            const Background build(path(""), {KILN_PROGRAM, "build", "art", "-o", "out", "--cache", "cache"});
            wait_until([&] { return read(mark) != before; });
        }
        for (const std::string& name : names_in("out")) {
            const Result<Blob> file = Blob::from_file(path("out/" + name).string());
            EXPECT_TRUE(name.starts_with(".kiln/") || identify(*file).has_value()) << name;
        }
        // What the killed build wrote must be known as kiln's own, and go with its source.
        fs::remove_all(path(fmt::format("art/many/{}", round)));
        EXPECT_EQ(rebuild({"--cache", "cache"}).outcome.err, "");
        const auto clean = clean_build();
        EXPECT_THAT(names_in("out"),
                    testing::Each(testing::Truly([&](const std::string& name) { return clean.contains(name); })));
        ASSERT_TRUE(files_in("out") == clean) << round;
        fs::remove_all(path(round % 2 == 0 ? "out" : "none"));
    }
}

TEST_F(Isolation, WhatAKilledBuildHadStagedOrSetAsideIsRemoved) {
    write("out/.kiln/staging/.kiln-1.tmp", "half");
    write("out/.kiln/staging/.kiln-2.old", "old");
    rebuild();
    EXPECT_TRUE(fs::is_empty(path("out/.kiln/staging")));
}

TEST_F(Isolation, AFolderThatAKilledBuildWasRenamingGetsItsName) {
    rebuild();
    write("out/props/notes.txt", "mine");
    const auto before = files_in("out");
    fs::rename(path("out/props"), path("out/props.renaming"));
    write("out/.kiln/renaming", "props");
    EXPECT_THAT(rebuild().with("built"), testing::IsEmpty());
    EXPECT_TRUE(files_in("out") == before);
    EXPECT_FALSE(fs::exists(path("out/.kiln/renaming")));
}

TEST_F(Isolation, WritesThatFailKeepTheLastGoodOutputs) {
    KILN_NEEDS_POSIX("a limit on the size of files")
    write_many(30, 4);
    rebuild();
    for (const char* blocks : {"0", "2", "8", "24"}) {
        const auto good = files_in("out");
        write("art/cube.obj", obj(art::sphere(1, 40, 40 + std::stoi(blocks))));
        write_many(30, 5 + std::stoi(blocks) % 5);
        // A limit on the size of files fails a write partway, as a full disk does.
        const Outcome outcome =
            run({"sh", "-c", R"((ulimit -f "$1"; "$0" build art -o out; echo "status $?") 2>&1 | cat)", KILN_PROGRAM,
                 blocks});
        EXPECT_THAT(outcome.out, AllOf(HasSubstr("art/cube.obj: error: cannot write"), HasSubstr("status 1")));
        EXPECT_EQ(read("out/cube.obj.0.kmesh"), good.at("cube.obj.0.kmesh"));
        EXPECT_EQ(kiln({"verify", "out"}).status, 0);
        EXPECT_EQ(rebuild().outcome.status, 0);
        EXPECT_TRUE(files_in("out") == clean_build());
    }
}

TEST_F(Isolation, TwoBuildsIntoOneFolderTakeTurns) {
    write("art/a_slow.obj", slow_model());
    Background first(path(""), logged_build(), "first.txt");
    const int worker = started_worker();
    pause_process(worker);
    Background second(path(""), {KILN_PROGRAM, "build", "art", "-o", "out"});
    wait_until([this] { return read("log.txt").find("waiting for another build") != std::string::npos; });
    resume_process(worker);
    EXPECT_EQ(first.wait(), 0);
    EXPECT_EQ(second.wait(), 0);
    EXPECT_THAT(read("log.txt"), HasSubstr("0 built, 0 cached, 5 fresh"));
}

TEST_F(Isolation, ASourceSavedWhileItIsCookedIsCookedAgainAndNotCached) {
    const std::string first = slow_model();
    write("art/a_slow.obj", first);
    Background build(path(""), logged_build({"--cache", "cache"}));
    const int worker = started_worker("preparing");
    pause_process(worker);
    write("art/a_slow.obj", obj(cube()));
    resume_process(worker);
    EXPECT_EQ(build.wait(), 0);
    write("art/a_slow.obj", first);
    EXPECT_THAT(rebuild({"--cache", "cache"}).with("built"), ElementsAre("a_slow.obj"));
}

TEST_F(Isolation, AnOutputFolderInsideTheSourceIsNoSourceEvenThroughALink) {
    KILN_NEEDS_POSIX("symbolic links")
    write("art/built/stray.obj", obj(cube()));
    fs::create_directory_symlink("art/built", path("link"));
    EXPECT_EQ(rebuild({}, "art/built").with("built").size(), 4U);
    EXPECT_EQ(rebuild({}, "link").with("fresh").size(), 4U);
    EXPECT_EQ(read("art/built/stray.obj"), obj(cube()));
}

TEST_F(Isolation, LinksThatLoopAreSkipped) {
    KILN_NEEDS_POSIX("symbolic links")
    fs::create_symlink("loop.obj", path("art/loop.obj"));
    fs::create_directory_symlink(".", path("art/props/here"));
    const Built built = rebuild();
    EXPECT_EQ(built.with("built").size(), 4U);
    EXPECT_THAT(built.outcome.err, HasSubstr("art/loop.obj: warning"));
}

TEST_F(Isolation, NamesThatDifferOnlyInCaseAreBothBuiltWithAWarning) {
    KILN_NEEDS_POSIX("names that differ only in case")
    write("art/Cube.obj", obj(art::quad()));
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT(rebuild().outcome.err, AllOf(HasSubstr("art/Cube.obj and art/cube.obj differ only in letter case"),
                                                 HasSubstr("[name-case]")));
    }
    EXPECT_EQ(model("Cube.obj").lod(0).triangles, 2U);
    EXPECT_EQ(model("cube.obj").lod(0).triangles, 12U);

    // A folder that ignores case finds the lock under this name too.
    write("blind/.kiln/LOCK", "");
    EXPECT_THAT(rebuild({}, "blind").with("failed"), ElementsAre("cube.obj"));
}

} // namespace
} // namespace kiln::test
