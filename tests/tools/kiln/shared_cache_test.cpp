#include <cstdlib>
#include <set>

#include "base/hashing.hpp"
#include "base/wire.hpp"
#include "build/cache/shared_cache.hpp"
#include "build/record.hpp"
#include "support/small_project.hpp"
#include "support/web_server.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class SharedCache : public SmallProject {
protected:
    SharedCache() {
        set_variable("no_proxy", "127.0.0.1");
        set_variable("KILN_CACHE_TOKEN", "");
    }

    /// Into an empty folder. Whatever the cache does, the build must succeed with the right bytes.
    Built build_anew(const std::string& cache, Words flags = {}) {
        fs::remove_all(path("out"));
        flags.insert(flags.end(), {"--cache", cache});
        Built built = rebuild(flags);
        EXPECT_EQ(built.outcome.status, 0) << built.outcome.err;
        EXPECT_TRUE(files_in("out") == clean_build());
        return built;
    }

    void change_each(const std::string& suffix, const std::function<std::string(std::string)>& change) const {
        for (const auto& [name, content] : files_in("cache")) {
            if (name.ends_with(suffix)) {
                write("cache/" + name, change(content));
            }
        }
    }
};

TEST_F(SharedCache, AnotherCheckoutCooksNothingAndGetsTheWarningsWithItsOwnPaths) {
    write("art/quad.fbx", textured_fbx("lost.png").binary());
    build_anew("cache");
    fs::rename(path("art"), path("other"));
    const Outcome outcome = kiln({"build", "other", "-o", "second", "--cache", "cache"});
    EXPECT_THAT(outcome.out, HasSubstr("0 built, 5 cached"));
    EXPECT_THAT(outcome.err, testing::StartsWith("other/quad.fbx: warning: texture 'lost.png'"));
    EXPECT_TRUE(files_in("out") == files_in("second"));
}

TEST_F(SharedCache, EachStateOfALibraryHasItsOwnRun) {
    const std::string first = read("art/props/paints.mtl");
    build_anew("cache");
    write("art/props/paints.mtl", "newmtl paint\nKd 0 1 0\n");
    EXPECT_THAT(build_anew("cache").with("built"), ElementsAre("props/a.obj", "props/b.obj"));
    write("art/props/paints.mtl", first);
    EXPECT_THAT(build_anew("cache").with("built"), IsEmpty());
}

TEST_F(SharedCache, WhatWasCookedWithoutItOrPrunedIsAddedLater) {
    rebuild();
    EXPECT_EQ(rebuild({"--cache", "cache"}).with("fresh").size(), 4U);
    EXPECT_EQ(build_anew("cache").with("cached").size(), 4U);
    kiln({"cache", "prune", "cache", "--max-size", "0"});
    rebuild({"--cache", "cache"});
    EXPECT_EQ(build_anew("cache").with("cached").size(), 4U);
}

TEST_F(SharedCache, ReadOnlyAddsNothing) {
    build_anew("cache");
    const auto before = files_in("cache");
    write("art/new.obj", obj(art::quad()));
    EXPECT_EQ(build_anew("cache", {"--cache-read-only"}).with("cached").size(), 4U);
    EXPECT_TRUE(files_in("cache") == before);
}

TEST_F(SharedCache, DamageCostsOneWarningAndACookAndIsMended) {
    build_anew("cache");
    const auto flipped = [](std::string content) { return content.replace(40, 1, 1, static_cast<char>(~content[40])); };
    const auto cut = [](const std::string& content) { return content.substr(0, content.size() / 2); };
    const auto grown = [](const std::string& content) { return content + "more"; };
    for (const char* suffix : {".output", ".record"}) {
        for (const auto& change : std::vector<std::function<std::string(std::string)>>{flipped, cut, grown}) {
            change_each(suffix, change);
            const Built built = build_anew("cache", {"--strict"});
            EXPECT_EQ(built.with("built").size(), 4U);
            EXPECT_THAT(built.outcome.err,
                        has_pattern("^cache: warning: the cache has damaged files[^\n]*\\[cache\\]\n$"));
            EXPECT_EQ(build_anew("cache").with("cached").size(), 4U);
        }
    }
}

TEST_F(SharedCache, ARecordCannotWriteOutsideItsAssetsOwnNames) {
    using Record = std::pair<Hash, std::vector<pipeline::Run>>;
    for (const std::string& name :
         Words{"../escaped.kmodel", path("escaped.kmodel").string(), "cube.obj./../../escaped.kmesh",
               "other.obj.kmodel", ".kiln/state", "cube.obj.sh"}) {
        build_anew("cache");
        change_each(".record", [&](const std::string& content) {
            std::string_view bytes = content;
            pipeline::Decoder decoder(pipeline::take_frame(bytes).value());
            Record record;
            decoder.get(record.first);
            decoder.get(record.second);
            for (pipeline::Output& output : record.second.at(0).outputs) {
                output.name = name;
            }
            return pipeline::framed(pipeline::encode(record.first, record.second));
        });
        EXPECT_THAT(build_anew("cache").outcome.err, HasSubstr("[cache]")) << name;
        EXPECT_FALSE(fs::exists(path("escaped.kmodel")) || fs::exists(path("escaped.kmesh")));
    }
}

TEST_F(SharedCache, AFolderThatCannotBeMadeCostsAWarning) {
    write("file", "");
    EXPECT_THAT(build_anew("file/cache").outcome.err, HasSubstr("[cache]"));
}

TEST_F(SharedCache, PruningKeepsWhatWasUsedLastAndFilesOfOthers) {
    build_anew("cache");
    std::size_t size = 0;
    for (const auto& file : files_in("cache")) {
        size += file.first == "generation" ? 0 : file.second.size();
    }
    write("art/unused.obj", obj(art::sphere(1, 20, 20)));
    build_anew("cache");
    fs::remove(path("art/unused.obj"));
    build_anew("cache");
    write("cache/README.txt", std::string(100'000, 'x'));
    EXPECT_THAT(kiln({"cache", "prune", "cache", "--max-size", std::to_string(size)}).out,
                HasSubstr("Removed 3 files"));
    EXPECT_EQ(build_anew("cache").with("cached").size(), 4U);

    EXPECT_EQ(kiln({"cache", "prune", "--cache", "cache", "--max-size", "0G"}).status, 0);
    EXPECT_THAT(names_in("cache"), ElementsAre("README.txt"));
    EXPECT_EQ(kiln({"cache", "prune", "cache", "--max-size", "lots"}).status, 2);
}

TEST_F(SharedCache, AServerThatIsDownOrSilentCostsOneWarning) {
    for (const bool listens : {false, true}) {
        const Port port(listens);
        const std::string url = replaced(port.url(), "//", "//user:secret@");
        const Built built = build_anew(url, {"--cache-timeout", "1", "--cache-retries", "0"});
        EXPECT_EQ(built.report.at("warnings"), 1);
        EXPECT_THAT(built.outcome.err, AllOf(HasSubstr("the cache cannot be read"), Not(HasSubstr("secret"))));
    }
}

TEST_F(SharedCache, ShardsSplitTheSourcesAndALastBuildGathersThem) {
    for (int index = 0; index < 20; ++index) {
        write(fmt::format("art/more/{}.obj", index), obj(art::sphere(1 + index, 4, 4)));
    }
    std::multiset<std::string> models;
    for (const std::string number : {"1", "2", "3"}) {
        const Built shard = rebuild({"--shard", number + "/3", "--cache", "cache"}, "shard" + number);
        EXPECT_EQ(kiln({"verify", "shard" + number}).status, 0);
        for (const std::string& name : names_in("shard" + number)) {
            if (name.ends_with(".kmodel")) {
                models.insert(name);
            }
        }
    }
    EXPECT_EQ(models.size(), 23U);
    EXPECT_EQ(std::set(models.begin(), models.end()).size(), 23U);
    EXPECT_EQ(build_anew("cache").with("cached").size(), 24U);
}

TEST_F(SharedCache, AShardRemovesNothingAndForgetsNothing) {
    rebuild();
    const auto before = files_in("out");
    fs::remove(path("art/cube.obj"));
    rebuild({"--shard", "1/2"});
    rebuild({"--shard", "2/2"});
    EXPECT_TRUE(files_in("out") == before);
    EXPECT_THAT(rebuild().with("built"), IsEmpty());
    EXPECT_TRUE(files_in("out") == clean_build());
    for (const char* wrong : {"0/2", "3/2", "1", "1/0", "a/b", "1/2/3"}) {
        EXPECT_EQ(kiln({"build", "art", "-o", "out", "--shard", wrong}).status, 2) << wrong;
    }
}

class Nginx : public SharedCache {
protected:
    void SetUp() override {
        KILN_NEEDS_POSIX("nginx")
        if (!WebServer::find_nginx()) {
            GTEST_SKIP() << "there is no nginx with the WebDAV module; Debian's nginx-light has it";
        }
    }
};

TEST_F(Nginx, ServesASecondBuildWholeAndItsFolderIsACacheToo) {
    const WebServer server(path("nginx"), "");
    EXPECT_EQ(build_anew(server.url()).outcome.err, "");
    EXPECT_EQ(build_anew(server.url() + "/").with("cached").size(), 4U);
    EXPECT_EQ(build_anew("nginx/served").with("cached").size(), 4U);
}

TEST_F(Nginx, TheTokenComesFromTheEnvironmentAndIsNeverShown) {
    const WebServer server(path("nginx"), R"(if ($http_authorization != "Bearer sesame") { return 401; })");
    set_variable("KILN_CACHE_TOKEN", "barley");
    EXPECT_THAT(build_anew(server.url()).outcome.err,
                AllOf(HasSubstr("401; check KILN_CACHE_TOKEN"), Not(HasSubstr("barley"))));
    set_variable("KILN_CACHE_TOKEN", "sesame\n");
    build_anew(server.url());
    EXPECT_EQ(build_anew(server.url()).with("cached").size(), 4U);
    set_variable("KILN_CACHE_TOKEN", "sesame\r\nX-Other: header");
    EXPECT_EQ(kiln({"build", "art", "-o", "out", "--cache", server.url()}).status, 2);
}

TEST_F(Nginx, ReadOnlySendsNoPut) {
    const WebServer server(path("nginx"), "");
    EXPECT_EQ(build_anew(server.url(), {"--cache-read-only"}).outcome.err, "");
    EXPECT_THAT(read("nginx/access.log"), AllOf(HasSubstr("GET 404"), Not(HasSubstr("PUT"))));
}

TEST_F(Nginx, AServerThatRefusesWritesIsStillRead) {
    build_anew("nginx/served");
    write("art/new.obj", obj(art::quad()));
    const WebServer server(path("nginx"), "limit_except GET { deny all; }");
    const Built built = build_anew(server.url());
    EXPECT_EQ(built.with("cached").size(), 4U);
    EXPECT_THAT(built.outcome.err, HasSubstr("nothing more was added to the cache: the server answers 403"));
}

TEST_F(Nginx, AFileTooLargeForTheServerDoesNotStopTheOthers) {
    write("art/ball.obj", obj(art::sphere(1, 40, 40)));
    const WebServer server(path("nginx"), "client_max_body_size 8k;");
    EXPECT_THAT(build_anew(server.url()).outcome.err, HasSubstr("client_max_body_size"));
    EXPECT_THAT(build_anew(server.url()).with("built"), ElementsAre("ball.obj"));
}

TEST_F(Nginx, ABusyServerIsTriedAgain) {
    fs::remove_all(path("art/props"));
    build_anew("nginx/served");
    const WebServer server(path("nginx"), "limit_req zone=requests;");
    EXPECT_THAT(build_anew(server.url(), {"--cache-retries", "5"}).with("cached"), ElementsAre("cube.obj"));
    EXPECT_THAT(read("nginx/access.log"), HasSubstr("GET 503"));
}

TEST_F(Nginx, RetryAfterIsHonouredAndLoggedWithoutTheToken) {
    build_anew("nginx/served");
    const WebServer server(path("nginx"),
                           "add_header Retry-After 2 always; if (-f $document_root/busy) { return 429; }");
    write("nginx/served/busy", "");
    set_variable("KILN_CACHE_TOKEN", "sesame");
    Background building(path(""), {KILN_PROGRAM, "build", "art", "-o", "late", "--log", "kiln.log", "--cache",
                                   replaced(server.url(), "//", "//user:secret@")});
    wait_until([this] { return read("nginx/access.log").find("GET 429") != std::string::npos; });
    fs::remove(path("nginx/served/busy"));
    EXPECT_EQ(building.wait(), 0);
    EXPECT_THAT(read("log.txt"), HasSubstr("4 cached, 0 fresh, 0 failed, 0 warnings"));
    EXPECT_THAT(read("kiln.log"),
                AllOf(HasSubstr("retry 1 in 2000 ms"), Not(HasSubstr("sesame")), Not(HasSubstr("secret"))));
}

TEST_F(Nginx, AServerThatWasDownIsTriedAgainLater) {
    const WebServer server(path("nginx"), "if (-f $document_root/down) { return 503; }");
    write("nginx/served/down", "");
    pipeline::SharedCache cache({.location = server.url(), .retries = 0});
    EXPECT_FALSE(cache.takes_runs());
    fs::remove(path("nginx/served/down"));
    const pipeline::Run run{.outputs = {{"a.obj.kmodel"}}};
    wait_until([&] { return cache.store({"a.obj"}, {}, run, {}); });
    EXPECT_EQ(cache.runs({"a.obj"}, {}).size(), 1U);
}

TEST_F(Nginx, ForbiddenIsAMissUnlessNothingCanBeRead) {
    {
        const WebServer server(path("nginx"), "error_page 404 =403 /denied; location = /denied { return 403; }");
        EXPECT_EQ(build_anew(server.url()).outcome.err, "");
        EXPECT_EQ(build_anew(server.url()).with("cached").size(), 4U);
        EXPECT_THAT(read("nginx/access.log"), AllOf(HasSubstr("GET 403"), Not(HasSubstr("GET 404"))));
    }
    const WebServer server(path("nginx"), "deny all;");
    const Built built = build_anew(server.url());
    EXPECT_EQ(built.report.at("warnings"), 1);
    EXPECT_THAT(built.outcome.err, HasSubstr("403; check KILN_CACHE_TOKEN"));
}

TEST_F(Nginx, TheDocumentedRecipeHasATokenThatOnlyReads) {
    const std::string page = read(KILN_SOURCE_DIR "/docs/builds.md");
    const std::size_t start = page.find("    set $call");
    const WebServer server(path("nginx"), page.substr(start, page.find("\n}", start) - start));
    set_variable("KILN_CACHE_TOKEN", "READ-TOKEN");
    EXPECT_THAT(build_anew(server.url()).outcome.err, HasSubstr("nothing more was added"));
    EXPECT_THAT(names_in("nginx/served"), IsEmpty());
    set_variable("KILN_CACHE_TOKEN", "WRITE-TOKEN");
    EXPECT_EQ(build_anew(server.url()).outcome.err, "");
    set_variable("KILN_CACHE_TOKEN", "READ-TOKEN");
    EXPECT_EQ(build_anew(server.url(), {"--cache-read-only"}).with("cached").size(), 4U);
    set_variable("KILN_CACHE_TOKEN", "");
    EXPECT_THAT(build_anew(server.url()).with("cached"), IsEmpty());
}

TEST_F(Nginx, APageInPlaceOfEveryFileIsDamage) {
    const WebServer server(path("nginx"), "return 200 '<html>Please sign in</html>';");
    EXPECT_THAT(build_anew(server.url()).outcome.err, HasSubstr("the cache has damaged files"));
}

} // namespace
} // namespace kiln::test
