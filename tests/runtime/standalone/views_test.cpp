#include <thread>

#include <gmock/gmock.h>

#include "kiln/scene.hpp"

namespace kiln::test {
namespace {

TEST(Views, AreCollectedOnSeveralThreadsAsTheyAreOnOne) {
    for (const bool streaming : {false, true}) {
        Mounts mounts;
        ASSERT_TRUE(mounts.add(KILN_SOURCE_DIR "/tests/formats/v1/compressed.kpack"));
        ResourceCache cache(mounts);
        Scene scene(cache, {.hysteresis = 0, .streaming = streaming});
        std::vector<InstanceId> ids;
        for (int copy = 0; copy < 400; ++copy) {
            const auto model = cache.load<Model>(copy % 2 == 0 ? "sprout.fbx.kmodel" : "tile.obj.kmodel");
            ids.push_back(scene.add(model.value(), {{copy % 20 * 3 - 30, 0, -(copy / 20) * 3}}));
        }
        ASSERT_TRUE(scene.animator(ids[0]).bind(cache.load<AnimationSet>("sprout.fbx.kanim").value()));
        ASSERT_TRUE(scene.animator(ids[0]).play("Bow", {.loop = true}));

        std::array<DrawList, 4> lists;
        const auto camera_of = [](std::size_t view) {
            return Camera{.position = {static_cast<int>(view) * 12 - 30, 2, 5}};
        };
        for (int frame = 0; frame < 30; ++frame) {
            scene.update(0.02F);
            scene.set_transform(ids[frame], {{frame, 0, -9}});
            {
                std::vector<std::jthread> threads;
                threads.reserve(lists.size());
                for (std::size_t view = 0; view < lists.size(); ++view) {
                    threads.emplace_back([&, view] { scene.collect(camera_of(view), lists[view]); });
                }
            }
            for (std::size_t view = 0; view < lists.size() && frame > 0; ++view) {
                DrawList alone;
                scene.collect(camera_of(view), alone);
                EXPECT_GT(alone.visible(), 50U);
                EXPECT_EQ(lists[view].triangles(), alone.triangles());
                EXPECT_TRUE(std::ranges::is_permutation(lists[view].instances(), alone.instances()));
                EXPECT_TRUE(std::ranges::is_permutation(lists[view].previous_matrices(), alone.previous_matrices()));
            }
            cache.pump();
            scene.end_frame();
        }
    }
}

} // namespace
} // namespace kiln::test
