// Ends with 77 where there is no driver.

#include <cstdio>

#include <kiln/offscreen.hpp>
#include <kiln/overlay.hpp>
#include <kiln/renderer.hpp>

int main() {
    const auto context = kiln::Offscreen::create();
    auto renderer = kiln::Renderer::create();
    auto overlay = kiln::Overlay::create();
    if (!context || !renderer || !overlay) {
        return context ? 1 : 77;
    }
    overlay->begin({});
    overlay->box({}, {8, 8}, {.color = {0.2F, 0.0F, 0.0F, 1.0F}, .rounding = 0.0F});
    std::printf("red %d\n", renderer->draw(*overlay) ? renderer->read_picture().rgba[0] : -1);
    return 0;
}
