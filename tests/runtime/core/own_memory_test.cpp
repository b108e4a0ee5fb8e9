#include <cstring>

#include "base/text.hpp"
#include "kiln/allocator.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

class OwnPacks : public Game {
protected:
    OwnPacks() {
        write("art/ball.obj", obj(art::sphere(1, 40, 40)));
        build({"--pack", "plain.kpack"});
        build({"--pack", "small.kpack", "--compress"});
    }
    ~OwnPacks() override { set_allocator(nullptr); }

    static Pack pack_reading(const std::string& bytes, const bool& works) {
        const auto read_part = [&bytes, &works](std::uint64_t offset, std::span<std::byte> part) {
            std::ranges::copy(std::as_bytes(std::span(bytes)).subspan(offset, part.size()), part.begin());
            return works;
        };
        return Pack::open(PackReader{bytes.size(), read_part}, "asset").value();
    }

    static Result<Handle<Mesh>> ball_of(const Pack& pack) {
        Mounts own;
        return own.add(pack).and_then([&] { return ResourceCache(own).load<Mesh>("ball.obj.0.kmesh"); });
    }

    [[nodiscard]] bool is_ball(const Result<Handle<Mesh>>& loaded) const {
        return loaded && std::ranges::equal((*loaded)->data(), mesh("ball.obj").data());
    }
};

TEST_F(OwnPacks, OneInMemoryIsUsedInPlaceIfItIsAligned) {
    for (const std::string name : {"plain.kpack", "small.kpack"}) {
        for (const std::size_t shift : {0, 3}) {
            const std::string bytes = std::string(shift, ' ') + read(name);
            const std::span<const std::byte> whole = std::as_bytes(std::span(bytes)).subspan(shift);
            const auto ball = ball_of(Pack::open(Blob::from_memory(whole, "built-in")).value());
            ASSERT_TRUE(is_ball(ball));
            const std::byte* data = (*ball)->data().data();
            EXPECT_EQ(std::less()(whole.data(), data) && std::less()(data, &whole.back()),
                      name == "plain.kpack" && shift == 0);
            EXPECT_EQ(Pack::open(Blob::from_memory(whole.first(whole.size() - 1), "cut")).error().code,
                      ErrorCode::Damaged);
        }
    }
}

TEST_F(OwnPacks, AReadFunctionThatFailsGivesAnError) {
    for (const std::string name : {"plain.kpack", "small.kpack"}) {
        const std::string bytes = read(name);
        bool works = true;
        const Pack pack = pack_reading(bytes, works);
        EXPECT_TRUE(is_ball(ball_of(pack)));
        works = false;
        EXPECT_EQ(ball_of(pack).error().code, ErrorCode::Unreadable);
    }
}

TEST_F(OwnPacks, WhatIsReadAndUnpackedComesFromTheAllocatorAndGoesBack) {
    struct Counts {
        std::size_t held = 0;
        int calls_left = 0;
    } counts;
    const Allocator counting{[](void* user, std::size_t size) {
                                 Counts& own = *static_cast<Counts*>(user);
                                 own.held += own.calls_left > 0 ? size : 0;
                                 return own.calls_left-- > 0 ? std::malloc(size) : nullptr;
                             },
                             [](void* user, void* memory, std::size_t size) {
                                 static_cast<Counts*>(user)->held -= size;
                                 std::free(memory);
                             },
                             &counts};
    const Mesh expected = mesh("ball.obj");
    const std::string bytes = read("small.kpack");
    const bool works = true;
    const Pack pack = pack_reading(bytes, works);
    set_allocator(&counting);
    // Each allocation fails in turn, until there are enough.
    int calls = 0;
    for (bool loaded = false; !loaded; ++calls) {
        ASSERT_LT(calls, 20);
        counts = {0, calls};
        if (const auto ball = ball_of(pack)) {
            loaded = true;
            EXPECT_EQ(counts.held, expected.file().bytes().size());
        } else {
            EXPECT_THAT(ball.error().cause, HasSubstr("memory"));
        }
        EXPECT_EQ(counts.held, 0U);
    }
    EXPECT_GT(calls, 2);
}

} // namespace
} // namespace kiln::test
