// Four hundred creatures, each in a pose of its own, skinned on the GPU in one draw call for each LOD.
//     crowd out        (the output of `kiln build samples/art -o out`, or a pack of it)

#include <algorithm>
#include <cstdio>
#include <string>

#include <kiln/overlay.hpp>
#include <kiln/window.hpp>

namespace {

kiln::Result<void> add_meadow(kiln::Scene& scene) {
    return kiln::DynamicMesh::create({.vertices = 3, .indices = 3}).and_then([&scene](kiln::DynamicMesh ground) {
        const std::array<glm::vec3, 3> corners = {{{-200, 0, 100}, {200, 0, 100}, {0, 0, -200}}};
        std::ranges::copy(corners, ground.edit_positions().begin());
        std::ranges::fill(ground.edit_normals(), glm::vec3(0, 1, 0));
        const auto earth = std::make_shared<kiln::Surface>();
        earth->base_color = {0.42F, 0.33F, 0.17F, 1.0F};
        scene.add(ground, {earth});
        return ground.set_indices(std::array<std::uint32_t, 3>{0, 1, 2});
    });
}

kiln::Result<void> add_crowd(kiln::Scene& scene, kiln::ResourceCache& cache) {
    const auto sprout = cache.load<kiln::Model>("creatures/sprout.fbx.kmodel");
    const auto moves = cache.load<kiln::AnimationSet>("creatures/sprout.fbx.kanim");
    if (!sprout || !moves) {
        return tl::unexpected(sprout ? moves.error() : sprout.error());
    }
    kiln::Result<void> result;
    for (int index = 0; index < 400 && result; ++index) {
        // As the seeds of a sunflower.
        const auto number = static_cast<float>(index);
        const glm::quat turn = glm::angleAxis(2.4F * number, glm::vec3(0, 1, 0));
        kiln::Animator& animator =
            scene.animator(scene.add(*sprout, {turn * glm::vec3(0, 0, -0.5F * glm::sqrt(number)), turn}));
        result = animator.bind(*moves).and_then([&] {
            return animator.play(index % 3 == 0 ? "Bow" : "Sway", {.loop = true, .start = glm::fract(0.31F * number)});
        });
    }
    return result;
}

void show_controls(kiln::Overlay& overlay, kiln::Renderer& renderer) {
    const kiln::FrameStats& stats = renderer.stats();
    overlay.label({kiln::Anchor::TopLeft, {16, 12}}, std::to_string(stats.instances) + " instances, " +
                                                         std::to_string(stats.triangles) + " triangles, " +
                                                         std::to_string(stats.draw_calls) + " draw calls");
    kiln::Skinning& skinning = renderer.settings().skinning;
    const bool on_gpu = skinning == kiln::Skinning::Gpu;
    if (overlay.button({kiln::Anchor::Bottom, {0, -24}}, {280, 48}, on_gpu ? "Skin on the CPU" : "Skin on the GPU")) {
        skinning = on_gpu ? kiln::Skinning::Cpu : kiln::Skinning::Gpu;
    }
}

kiln::Result<void> run(const char* art, kiln::Window& window) {
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    kiln::Scene scene(cache);
    auto overlay = kiln::Overlay::create();
    auto renderer = kiln::Renderer::create({.shadow_distance = 30.0F, .shadow_maps = 2});
    if (!renderer || !overlay) {
        return tl::unexpected(renderer ? overlay.error() : renderer.error());
    }
    const kiln::Environment haze{.fog = {.start = 10.0F, .end = 60.0F}};
    kiln::Camera camera{.position = {0.0F, 2.6F, 12.5F}};

    kiln::Result<void> result =
        mounts.add(art).and_then([&] { return add_meadow(scene); }).and_then([&] { return add_crowd(scene, cache); });
    while (result && window.next_frame() && !window.input().was_pressed(kiln::Key::Escape)) {
        const kiln::Input& input = window.input();
        camera.size = input.size;
        camera.position = glm::angleAxis(0.1F * input.seconds, glm::vec3(0, 1, 0)) * camera.position;
        camera.look_at({0.0F, -0.5F, 0.0F});
        scene.update(input.seconds);
        result = renderer->draw(scene, camera, haze).and_then([&] {
            overlay->begin(input);
            show_controls(*overlay, *renderer);
            return renderer->draw(*overlay);
        });
        window.show(*renderer);
    }
    return result;
}

} // namespace

int main(int count, char** arguments) {
    const auto result = kiln::Window::open({.title = "Crowd"}).and_then([&](kiln::Window window) {
        return run(count > 1 ? arguments[1] : "out", window);
    });
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message().c_str());
    }
    return result ? 0 : 1;
}
