#pragma once

#include <functional>

#include "cli/picture_options.hpp"
#include "kiln/overlay.hpp"
#include "kiln/window.hpp"

namespace kiln::tool {

/// A command's window, with its renderer and the overlay that its panels are in.
class Display {
public:
    Display(const PictureOptions& options, const RenderSettings& settings);

    /// Calls `frame` within the overlay's frame, and shows what that has drawn, until it returns false. When the user
    /// asks to close the window, it ends if `may_close` says so.
    void run(
        const std::function<bool(const Input&)>& frame, const std::function<bool()>& may_close = [] { return true; });

    /// Runs `work` on another thread, while the window shows `message` and answers. If the user closes the window
    /// meanwhile, the program ends. It throws what `work` throws.
    void wait_for(const std::string& message, const std::function<void()>& work);

    /// Whether the keys are the command's, and not a field's.
    [[nodiscard]] bool has_keys() const { return !overlay.wants_keys() && !typing_; }
    void set_title(const std::string& title);

    Window window;
    Renderer renderer;
    Overlay overlay;

private:
    void follow_display_scale();

    std::string title_;
    /// In the frame before, so that the key which leaves a field does nothing else.
    bool typing_ = false;
};

} // namespace kiln::tool
