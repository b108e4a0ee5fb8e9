// Twenty chairs that are one mesh, and one draw call for each of its materials. The arrow keys walk.
//     classroom out        (the output of `kiln build samples/art -o out`, or a pack of it)

#include <cstdio>
#include <string>

#include <kiln/overlay.hpp>
#include <kiln/window.hpp>

namespace {

kiln::Result<void> furnish(kiln::Scene& scene, kiln::ResourceCache& cache) {
    const auto room = cache.load<kiln::Model>("school/room.obj.kmodel");
    const auto desk = cache.load<kiln::Model>("school/desk.obj.kmodel");
    const auto chair = cache.load<kiln::Model>("school/chair.obj.kmodel");
    if (!room || !desk || !chair) {
        return tl::unexpected((!room ? room : !desk ? desk : chair).error());
    }
    scene.add(*room);
    for (int seat = 0; seat < 20; ++seat) {
        const glm::vec3 place = glm::vec3(glm::ivec3(seat % 5, 0, seat / 5)) * 1.45F - glm::vec3(2.9F, 0.0F, 1.9F);
        const glm::quat askew = glm::angleAxis(0.3F * glm::sin(5.0F * static_cast<float>(seat)), glm::vec3(0, 1, 0));
        scene.add(*desk, {place});
        scene.add(*chair, {place + glm::vec3(0.0F, 0.0F, 0.5F), askew});
    }
    return {};
}

void walk(kiln::Camera& camera, const kiln::Input& input) {
    const auto axis = [&input](kiln::Key more, kiln::Key less) {
        return static_cast<float>(int{input.is_down(more)} - int{input.is_down(less)}) * input.seconds;
    };
    camera.rotation =
        glm::angleAxis(1.5F * axis(kiln::Key::Left, kiln::Key::Right), glm::vec3(0, 1, 0)) * camera.rotation;
    camera.position += glm::vec3(2, 0, 2) * (camera.rotation * glm::vec3(0, 0, axis(kiln::Key::Down, kiln::Key::Up)));
    camera.size = input.size;
}

kiln::Result<void> run(const char* art, kiln::Window& window) {
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    kiln::Scene scene(cache);
    auto overlay = kiln::Overlay::create();
    auto renderer = kiln::Renderer::create({.shadow_distance = 16.0F});
    if (!renderer || !overlay) {
        return tl::unexpected(renderer ? overlay.error() : renderer.error());
    }
    kiln::Environment morning{.sun = {{1.0F, -0.52F, -0.3F}, {2.0F, 1.7F, 1.25F}}, .sky = {.ambient = 0.5F}};
    morning.lights = {{{-1.8F, 2.3F, -1.5F}, {1.0F, 0.85F, 0.65F}},
                      {{1.8F, 2.3F, -1.5F}, {1.0F, 0.85F, 0.65F}},
                      {{-1.8F, 2.3F, 2.0F}, {1.0F, 0.85F, 0.65F}},
                      {{1.8F, 2.3F, 2.0F}, {1.0F, 0.85F, 0.65F}}};
    kiln::Camera camera{.position = {3.5F, 2.0F, 4.5F}};
    camera.look_at({-0.9F, 0.6F, -0.8F});

    kiln::Result<void> result = mounts.add(art).and_then([&] { return furnish(scene, cache); });
    while (result && window.next_frame() && !window.input().was_pressed(kiln::Key::Escape)) {
        walk(camera, window.input());
        result = renderer->draw(scene, camera, morning).and_then([&] {
            overlay->begin(window.input());
            overlay->label({kiln::Anchor::BottomLeft, {16, -12}},
                           std::to_string(renderer->stats().instances) + " instances of " +
                               std::to_string(cache.stats().resident_count) + " files in memory");
            return renderer->draw(*overlay);
        });
        window.show(*renderer);
    }
    return result;
}

} // namespace

int main(int count, char** arguments) {
    const auto result = kiln::Window::open({.title = "Classroom"}).and_then([&](kiln::Window window) {
        return run(count > 1 ? arguments[1] : "out", window);
    });
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message().c_str());
    }
    return result ? 0 : 1;
}
