// The tests in this folder need only the runtime, so that they also run under ThreadSanitizer and on other platforms.

#include <atomic>
#include <map>
#include <thread>

#include <gmock/gmock.h>

#include "support/traces.hpp"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Files in memory, that can be changed from any thread.
class Shelf : public ByteSource {
public:
    void put(const std::string& name, const std::string& content) {
        const std::scoped_lock lock(mutex_);
        files_[name] = {std::make_shared<const std::string>(content), ++changes_};
    }

    Result<Blob> open(std::string_view name) const override {
        ++opens;
        while_opening();
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(name);
        if (found == files_.end()) {
            return tl::unexpected(Error{ErrorCode::NotFound, std::string(name), "it is not on the shelf"});
        }
        return Blob::from_memory(std::as_bytes(std::span(*found->second.first)), std::string(name),
                                 found->second.first);
    }

    std::uint64_t version(std::string_view name) const override {
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(name);
        return found == files_.end() ? 0 : found->second.second;
    }

    mutable std::atomic<int> opens = 0;
    std::function<void()> while_opening = [] {};

private:
    mutable std::mutex mutex_;
    std::map<std::string, std::pair<std::shared_ptr<const std::string>, std::uint64_t>, std::less<>> files_;
    std::uint64_t changes_ = 0;
};

/// A game's own type. It counts as a million bytes a letter.
struct Text {
    static constexpr bool shared_by_content = true;
    std::string content;

    static Result<Text> open(const Blob& file, Trust /*trust*/) {
        Text text{{reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()}};
        return text.content == "bad" ? tl::unexpected(Error{ErrorCode::Damaged, file.name(), "it is bad"})
                                     : Result<Text>(text);
    }
    [[nodiscard]] std::size_t size_bytes() const { return content.size() * 1'000'000; }
};

/// Its file names another one, or a text, which it holds.
struct Link {
    Handle<Text> text;

    static Result<Link> open(const Blob& file, Trust trust, const LoadContext& context) {
        const std::string target = Text::open(file, trust)->content;
        return target.starts_with("link")
                   ? context.cache.load<Link>(target).map([](const Handle<Link>& other) { return *other; })
                   : context.cache.load<Text>(target).map([](const Handle<Text>& found) { return Link{found}; });
    }
};

class Cache : public testing::Test {
protected:
    Cache() {
        mounts.add(shelf);

        for (int number = 0; number < 100; ++number) {
            shelf->put(name(number), name(number));
        }
    }

    /// Two letters, so that five fit the budget.
    static std::string name(int number) {
        return {static_cast<char>('a' + number / 10), static_cast<char>('0' + number % 10)};
    }
    Handle<Text> load(const std::string& file) { return cache->load<Text>(file).value(); }
    void use(const std::string& file, int times) {
        for (int time = 0; time < times; ++time) {
            load(file);
        }
    }
    bool hits(const std::string& file) { return static_cast<bool>(cache->find(cache->ref<Text>(file))); }

    std::shared_ptr<Shelf> shelf = std::make_shared<Shelf>();
    Mounts mounts;
    std::optional<ResourceCache> cache{std::in_place, mounts, CacheSettings{10'100'000}};
};

TEST_F(Cache, LoadsOnFirstUseAndOnce) {
    const Ref<Text> ref = cache->ref<Text>("x/../a0");
    EXPECT_EQ(shelf->opens, 0);
    EXPECT_EQ(cache->load(ref).value(), load("a0"));
    EXPECT_EQ(shelf->opens, 1);
    const CacheStats stats = cache->stats();
    EXPECT_EQ(std::tuple(stats.hits, stats.misses, stats.held_bytes), std::tuple(1U, 1U, 0U));
    EXPECT_NEAR(static_cast<double>(stats.resident_bytes), 2e6, 5000);
}

TEST_F(Cache, EqualContentUnderTwoNamesIsOneObject) {
    shelf->put("copy", "a0");
    EXPECT_EQ(load("copy").get(), load("a0").get());
    EXPECT_EQ(cache->stats().resident_count, 1U);
    EXPECT_EQ(cache->stats().shared, 1U);
}

TEST_F(Cache, ErrorsNameTheFileAndAreNotKept) {
    EXPECT_EQ(cache->load<Text>("late").error().file, "late");
    EXPECT_EQ(cache->load<Text>("../a0").error().code, ErrorCode::WrongName);
    EXPECT_EQ(cache->load(Ref<Text>()).error().code, ErrorCode::WrongName);
    EXPECT_EQ(cache->load(Ref<Link>{cache->ref<Text>("a0").id}).error().code, ErrorCode::WrongName);
    shelf->put("late", "here");
    EXPECT_EQ(load("late")->content, "here");
}

TEST_F(Cache, KeepsAFrequentOneThroughAScan) {
    use("a0", 10);
    for (int number = 1; number < 100; ++number) {
        EXPECT_EQ(load(name(number))->content, name(number));
        EXPECT_LE(cache->stats().resident_bytes, cache->stats().budget);
    }
    EXPECT_TRUE(hits("a0"));
}

TEST_F(Cache, PrefersSeveralSmallOnesToALargeOneUsedAsOften) {
    shelf->put("large", "12345678");
    for (int round = 0; round < 20; ++round) {
        for (const char* file : {"large", "a0", "a1", "a2", "a3"}) {
            load(file);
        }
    }
    EXPECT_THAT((std::array{hits("a0"), hits("a1"), hits("a2"), hits("a3")}), testing::Each(true));
}

TEST_F(Cache, ForgetsOldPopularity) {
    use("a0", 5000);
    for (int use = 0; use < 1500; ++use) {
        load(name(10 + use % 6));
    }
    EXPECT_FALSE(hits("a0"));
}

TEST_F(Cache, OneLargerThanTheBudgetLoadsAndThenGoes) {
    shelf->put("huge", std::string(50, 'x'));
    EXPECT_EQ(load("huge")->content.size(), 50U);
    EXPECT_EQ(cache->stats().resident_bytes, 0U);
}

TEST_F(Cache, WhatHandlesHoldStaysPastTheBudgetAndPastTheCache) {
    std::vector<Handle<Text>> held(20);
    std::generate(held.begin(), held.end(), [this, number = 0]() mutable { return load(name(number++)); });
    EXPECT_EQ(cache->stats().evictions, 0U);
    EXPECT_GT(cache->stats().held_bytes, 40'000'000U);
    held.resize(2);
    EXPECT_LE(cache->stats().resident_bytes, cache->stats().budget);
    cache.reset();
    EXPECT_EQ(Handle<Text>(held[1])->content, "a1");
}

TEST_F(Cache, PrefetchingOnlyQueuesAndWhatItLoadsWaitsForItsUse) {
    for (int number = 0; number < 5; ++number) {
        use(name(number), 20);
    }
    const int opens = shelf->opens;
    for (const char* file : {"b0", "b1", "b0", "missing"}) {
        cache->prefetch<Text>(file);
    }
    EXPECT_FALSE(hits("b0"));
    EXPECT_EQ(shelf->opens, opens);
    EXPECT_EQ(cache->pump(1), 1U);
    EXPECT_EQ(cache->pump(), 2U);
    EXPECT_TRUE(hits("b0") && hits("b1"));
}

TEST_F(Cache, ARequestHoldsItsResultAndOneThatIsDroppedIsCalledOff) {
    cache->set_budget(0);
    const Request<Text> kept = cache->request(cache->ref<Text>("a0"));
    const Request<Text> failing = cache->request(cache->ref<Text>("missing"));
    std::ignore = cache->request(cache->ref<Text>("a1"));
    EXPECT_FALSE(kept.result());
    EXPECT_EQ(cache->pump(), 2U);
    EXPECT_EQ(kept.result()->value()->content, "a0");
    EXPECT_EQ(failing.result()->error().code, ErrorCode::NotFound);
}

TEST_F(Cache, AReloadGivesNewContentAndOldHandlesStayValid) {
    const Handle<Text> old = load("a0");
    load("a1");
    shelf->put("a0", "new");
    shelf->put("a1", "a1");
    EXPECT_EQ(load("a0"), old);
    EXPECT_THAT(cache->reload().changed, ElementsAre("a0"));
    EXPECT_EQ(load("a0")->content, "new");
    EXPECT_EQ(old->content, "a0");
    EXPECT_THAT(cache->reload().changed, IsEmpty());
}

TEST_F(Cache, AReloadKeepsWhatItHasIfTheNewFileIsBad) {
    load("a0");
    shelf->put("a0", "bad");
    EXPECT_EQ(cache->reload().errors.at(0).cause, "it is bad");
    EXPECT_THAT(cache->reload().errors, IsEmpty());
    EXPECT_EQ(load("a0")->content, "a0");
}

TEST_F(Cache, AReloadTakesUpMountsThatComeAndGo) {
    load("a0");
    const auto mod = std::make_shared<Shelf>();
    mod->put("a0", "mod");
    mounts.add(mod);
    EXPECT_THAT(cache->reload().changed, ElementsAre("a0"));
    EXPECT_EQ(load("a0")->content, "mod");
    EXPECT_TRUE(mounts.remove(*mod) && mounts.remove(*shelf));
    EXPECT_THAT(cache->reload().changed, ElementsAre("a0"));
    EXPECT_EQ(cache->load<Text>("a0").error().code, ErrorCode::NotFound);
}

TEST_F(Cache, AGamesTypeCanLoadOthersButNotItself) {
    shelf->put("link1", "link2");
    shelf->put("link2", "a0");
    shelf->put("link3", "link3");
    EXPECT_EQ(cache->load<Link>("link1").value()->text, load("a0"));
    EXPECT_EQ(cache->load<Link>("link3").error().cause, "opening it loads it again");
    cache->set_budget(0);
    EXPECT_EQ(cache->stats().resident_count, 0U);
}

TEST_F(Cache, ManyThreadsThatAskAtOnceLoadOnceAndHoldUpNoOther) {
    constexpr int count = 8;
    load("a1");
    // With MinGW, a std::latch can miss its last count.
    std::atomic<int> asking = count;
    std::atomic<int> opening = 1;
    std::atomic<int> may_finish = 1;
    const auto wait = [](const std::atomic<int>& left) {
        while (left > 0) {
            std::this_thread::yield();
        }
    };
    shelf->while_opening = [&] {
        --opening;
        wait(asking);
        wait(may_finish);
    };
    std::array<Handle<Text>, count> handles;
    {
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (Handle<Text>& handle : handles) {
            threads.emplace_back([&] {
                --asking;
                handle = load("a0");
            });
        }
        wait(opening);
        EXPECT_TRUE(hits("a1"));
        EXPECT_FALSE(hits("a0"));
        --may_finish;
    }
    EXPECT_EQ(shelf->opens, 2);
    EXPECT_THAT(handles, testing::Each(load("a0")));
}

TEST_F(Cache, ThreadsCanDoEverythingAtOnce) {
    const auto play = [this](std::uint32_t seed) {
        Dice dice(seed);
        std::array<Handle<Text>, 2> held;
        for (int step = 0; step < 3000; ++step) {
            const std::string file = name(dice.below(12));
            const int choice = dice.below(40);
            if (choice == 0) {
                shelf->put(file, file + std::string(static_cast<std::size_t>(dice.below(2)), '+'));
                EXPECT_THAT(cache->reload().errors, IsEmpty());
            } else if (choice < 4) {
                cache->prefetch<Text>(file);
            } else if (choice < 8) {
                const Request<Text> request = cache->request(cache->ref<Text>(file));
                cache->pump(2);
                EXPECT_TRUE(!request.result() || request.result()->value()->content.starts_with(file));
            } else {
                held[step % 2] = load(file);
                EXPECT_EQ(Handle<Text>(held[step % 2])->content.substr(0, 2), file);
            }
        }
    };
    {
        const std::array threads = {std::jthread(play, 1), std::jthread(play, 2), std::jthread(play, 3),
                                    std::jthread(play, 4)};
    }
    EXPECT_EQ(cache->stats().held_bytes, 0U);
    cache->set_budget(0);
    EXPECT_EQ(cache->stats().resident_bytes, 0U);
}

TEST(CachePolicy, IsNeverMuchWorseThanKeepingTheLatestAndFarBetterOnScansAndLoops) {
    for (const auto& [name, trace, lead] : {std::tuple("zipf", zipf(false), -2),
                                            {"scans", zipf(true), 10},
                                            {"loop", loop(), 10},
                                            {"near walk", walk(2), -2},
                                            {"walk", walk(), -2},
                                            {"far walk", walk(6), -2}}) {
        EXPECT_GE(cache_hit_rate(trace), lru_hit_rate(trace) + lead) << name;
    }
}

} // namespace
} // namespace kiln::test
