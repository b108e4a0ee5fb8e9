#include "kiln-gl/preview/display.hpp"

#include <future>
#include <thread>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "os/termination.hpp"

namespace kiln::tool {
namespace {

Window open_window(const PictureOptions& options) {
    return require(Window::open({.size = options.size.value_or(glm::uvec2(1280, 800)), .scaled = !options.size})
                       .map_error([](Error error) {
                           error.cause += error.code == ErrorCode::NoDisplay ? "; 'kiln render' needs none" : "";
                           return error;
                       }));
}

} // namespace

Display::Display(const PictureOptions& options, const RenderSettings& settings)
    : window(open_window(options)),
      renderer(require(Renderer::create(settings))),
      overlay(require(Overlay::create({.reference_height = 0.0F}))) {
    follow_display_scale();
}

void Display::follow_display_scale() {
    if (const float scale = std::clamp(window.content_scale(), 0.5F, 4.0F); scale != scaled(1.0F)) {
        set_panel_scale(scale);
        overlay = require(Overlay::create({.reference_height = 0.0F, .widget_scale = scale}));
    }
}

void Display::wait_for(const std::string& message, const std::function<void()>& work) {
    std::future<void> done = std::async(std::launch::async, work);
    // Nothing is shown for work that is over at once.
    for (auto pause = std::chrono::milliseconds(300); done.wait_for(pause) != std::future_status::ready;) {
        pause = std::chrono::milliseconds(30);
        if (!window.next_frame() || window.input().was_pressed(Key::Escape)) {
            pipeline::os::TerminationHook::end_program(0);
        }
        set_title(message + " - kiln");
        overlay.begin(window.input());
        overlay.box({}, window.input().size, {.color = {0.0F, 0.0F, 0.0F, 1.0F}, .rounding = 0.0F});
        overlay.label({Anchor::Centre}, pipeline::printable(message), {.size = scaled(24.0F)});
        require(renderer.draw(overlay));
        window.show(renderer);
    }
    done.get();
}

void Display::run(const std::function<bool(const Input&)>& frame, const std::function<bool()>& may_close) {
    while (window.next_frame() || !may_close()) {
        const auto began = std::chrono::steady_clock::now();
        follow_display_scale();
        overlay.begin(window.input());
        const bool goes_on = frame(window.input());
        typing_ = overlay.wants_keys();
        require(renderer.draw(overlay));
        if (!goes_on) {
            return;
        }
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
