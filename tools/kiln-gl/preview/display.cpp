#include "kiln-gl/preview/display.hpp"

#include <thread>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace kiln::tool {
namespace {

Window open_window(const PictureOptions& options) {
    return require(Window::open({.size = options.size.value_or(glm::uvec2(1280, 800))}).map_error([](Error error) {
        error.cause += error.code == ErrorCode::NoDisplay ? "; 'kiln render' needs none" : "";
        return error;
    }));
}

} // namespace

Display::Display(const PictureOptions& options, const RenderSettings& settings)
    : window(open_window(options)),
      renderer(require(Renderer::create(settings))),
      overlay(require(Overlay::create({.reference_height = 0.0F}))) {}

void Display::run(const std::function<bool(const Input&)>& frame, const std::function<bool()>& may_close) {
    while (window.next_frame() || !may_close()) {
        const auto began = std::chrono::steady_clock::now();
        overlay.begin(window.input());
        if (!frame(window.input())) {
            return;
        }
        typing_ = overlay.wants_keys();
        require(renderer.draw(overlay));
        window.show(renderer);
        // Not every display makes `show` wait.
        std::this_thread::sleep_until(began + std::chrono::milliseconds(4));
    }
}

void Display::set_title(const std::string& title) {
    if (title != title_) {
        window.set_title(pipeline::printable(title_ = title));
    }
}

} // namespace kiln::tool
