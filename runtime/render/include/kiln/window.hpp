#pragma once

#include <memory>
#include <string>

#include "kiln/input.hpp"
#include "kiln/renderer.hpp"

namespace kiln {

struct WindowSettings {
    std::string title = "kiln";
    glm::uvec2 size{1280, 720};
    /// `show` waits for the display's next picture.
    bool vsync = true;
};

/// A window with an OpenGL 4.5 context, which is current from when it is opened. Use it on the main thread, one at a
/// time, and let it outlive the renderer.
class Window {
public:
    /// Where there is no display or driver, the error says what to do.
    [[nodiscard]] static Result<Window> open(const WindowSettings& settings = {});
    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;
    ~Window();

    /// Takes the input for a frame. It returns false once for each time that the user asks to close the window.
    /// A press and its release are never in one frame, however slow that is.
    [[nodiscard]] bool next_frame();
    /// Its size is at least one pixel each way.
    [[nodiscard]] const Input& input() const;

    /// Shows what the renderer drew last.
    void show(Renderer& renderer);
    void set_title(const std::string& title);
    /// Hides the pointer and keeps it in the window, so that only its motion counts.
    void capture_pointer(bool captured);

private:
    struct State;
    explicit Window(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
