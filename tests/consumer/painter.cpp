// Ends with 77 where there is no driver.

#include <cstdio>

#include <imgui.h>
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
    ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, {8, 8}, IM_COL32(51, 0, 0, 255));
    std::printf("red %d\n", renderer->draw(*overlay) ? renderer->read_picture().rgba[0] : -1);
    return 0;
}
