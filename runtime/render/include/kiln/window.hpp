#pragma once

#include <memory>
#include <string>

#include "kiln/input.hpp"
#include "kiln/renderer.hpp"

namespace kiln {

/// Settings for `Window::open`.
struct WindowSettings {
    /// The text of the title bar, in UTF-8.
    std::string title = "kiln";
    /// The size of the window's content.
    glm::uvec2 size{1280, 720};
    /// Whether `Window::show` waits for the display's vertical sync.
    bool vsync = true;
    /// Whether `size` is multiplied by the display's scale.
    bool scaled = false;
};

/// A window with an OpenGL 4.5 context, which becomes current when the window opens. Open one at a time, use it on the
/// main thread, and let it outlive the renderer.
class Window {
public:
    /// Opens the window. If there is no display or no driver, the error says what to do.
    [[nodiscard]] static Result<Window> open(const WindowSettings& settings = {});
    /// A window can be moved but not copied.
    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;
    ~Window();

    /// Collects the input for a new frame. Returns false once each time that the user asks to close the window. A key's
    /// press and its release are always reported in different frames, however slow the frames are.
    [[nodiscard]] bool next_frame();
    /// Returns the current frame's input. Its `size` is at least one pixel in each direction.
    [[nodiscard]] const Input& input() const;

    /// Returns how much larger than usual the user wants text and controls on the window's display, such as 2.
    [[nodiscard]] float content_scale() const;

    /// Shows the renderer's last picture in the window.
    void show(Renderer& renderer);
    /// Changes the text of the title bar.
    void set_title(const std::string& title);
    /// Hides the pointer and confines it to the window, so that only its motion matters; or releases it.
    void capture_pointer(bool captured);

private:
    struct State;
    explicit Window(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
