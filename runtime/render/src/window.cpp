#include "kiln/window.hpp"

#include <algorithm>
#include <array>

#include "gl.hpp"
#include "input_queue.hpp"
#include "os.hpp"

#include <GLFW/glfw3.h>

namespace kiln {

using render::InputQueue;

struct Window::State {
    GLFWwindow* window = nullptr;
    InputQueue queue;
    Input input;
    /// Of the last frame; below 0 before the first.
    double time = -1.0;
    bool pointer_known = false;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { glfwTerminate(); }

    static State& of(GLFWwindow* window) { return *static_cast<State*>(glfwGetWindowUserPointer(window)); }
    void listen();
    void measure();
};

namespace {

Key key_after(Key first, int steps) {
    return static_cast<Key>(static_cast<int>(first) + steps);
}

std::optional<Key> key_of(int code) {
    constexpr std::array named = {GLFW_KEY_SPACE,     GLFW_KEY_ENTER,     GLFW_KEY_ESCAPE,     GLFW_KEY_TAB,
                                  GLFW_KEY_BACKSPACE, GLFW_KEY_DELETE,    GLFW_KEY_LEFT,       GLFW_KEY_RIGHT,
                                  GLFW_KEY_UP,        GLFW_KEY_DOWN,      GLFW_KEY_HOME,       GLFW_KEY_END,
                                  GLFW_KEY_PAGE_UP,   GLFW_KEY_PAGE_DOWN, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_LEFT_CONTROL,
                                  GLFW_KEY_LEFT_ALT};
    struct Run {
        int first;
        int last;
        Key key;
    };
    for (const Run& run : {Run{GLFW_KEY_A, GLFW_KEY_Z, Key::A},
                           {GLFW_KEY_0, GLFW_KEY_9, Key::Digit0},
                           {GLFW_KEY_F1, GLFW_KEY_F12, Key::F1},
                           {GLFW_KEY_RIGHT_SHIFT, GLFW_KEY_RIGHT_ALT, Key::Shift},
                           {GLFW_KEY_KP_ENTER, GLFW_KEY_KP_ENTER, Key::Enter}}) {
        if (code >= run.first && code <= run.last) {
            return key_after(run.key, code - run.first);
        }
    }
    const auto* found = std::find(named.begin(), named.end(), code);
    return found != named.end() ? std::optional(key_after(Key::Space, static_cast<int>(found - named.begin())))
                                : std::nullopt;
}

/// Where the keys are labelled in another alphabet, a shortcut goes by the key's place.
char shortcut_of(int code, int scancode, int modifiers) {
    if ((modifiers & GLFW_MOD_CONTROL) == 0) {
        return 0;
    }
    const char* name = glfwGetKeyName(code, scancode);
    const int label = name == nullptr ? 0 : static_cast<unsigned char>(name[0]);
    const int place = label >= 'a' && label <= 'z' ? label - 'a' : label >= 0x80 ? code - GLFW_KEY_A : -1;
    return static_cast<char>(place < 0 || place > 'z' - 'a' ? 0
                                                            : place + ((modifiers & GLFW_MOD_SHIFT) != 0 ? 'A' : 'a'));
}

std::string last_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no reason was given";
}

GLFWwindow* open_window(const WindowSettings& settings, int context_source) {
    const glm::ivec2 size(glm::clamp(settings.size, 1U, 16384U));
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, context_source);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, settings.scaled ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    for (const int unused : {GLFW_ALPHA_BITS, GLFW_DEPTH_BITS, GLFW_STENCIL_BITS}) {
        glfwWindowHint(unused, 0);
    }
    GLFWwindow* window = glfwCreateWindow(size.x, size.y, settings.title.c_str(), nullptr, nullptr);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor(); window != nullptr && monitor != nullptr && settings.scaled) {
        // Scaling must not make it larger than the screen.
        glm::ivec2 scaled(0);
        glm::ivec2 room(0);
        glfwGetWindowSize(window, &scaled.x, &scaled.y);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        if (const glm::ivec2 fitted = glm::min(scaled, glm::max(room, size)); fitted != scaled) {
            glfwSetWindowSize(window, fitted.x, fitted.y);
        }
    }
    return window;
}

} // namespace

void Window::State::listen() {
    glfwSetWindowUserPointer(window, this);
    glfwSetKeyCallback(window, [](GLFWwindow* from, int code, int scancode, int action, int modifiers) {
        if (const std::optional<Key> key = key_of(code); key && action != GLFW_REPEAT) {
            of(from).queue.add(InputQueue::KeyChange{*key, action == GLFW_PRESS});
        }
        if (const char letter = action == GLFW_PRESS ? shortcut_of(code, scancode, modifiers) : '\0') {
            of(from).queue.add(InputQueue::Shortcut{letter});
        }
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int /*modifiers*/) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
            of(from).queue.add(InputQueue::KeyChange{key_after(Key::MouseLeft, button), action == GLFW_PRESS});
        }
    });
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
        glm::ivec2 points;
        glfwGetWindowSize(from, &points.x, &points.y);
        State& state = of(from);
        const glm::vec2 pixel = glm::vec2(x, y) * glm::vec2(state.input.size) / glm::vec2(glm::max(points, 1));
        state.queue.add(InputQueue::Move{pixel, std::exchange(state.pointer_known, true)});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double /*sideways*/, double notches) {
        of(from).queue.add(InputQueue::Wheel{static_cast<float>(notches)});
    });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned character) { of(from).queue.add(char32_t{character}); });
}

void Window::State::measure() {
    glm::ivec2 pixels;
    glfwGetFramebufferSize(window, &pixels.x, &pixels.y);
    input.size = glm::max(pixels, 1);
}

Result<Window> Window::open(const WindowSettings& settings) {
#ifdef GLFW_PLATFORM
    // Where there is no Wayland, looking for it prints a complaint.
    const bool only_x11 = glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE && render::os::lacks_wayland();
    glfwInitHint(GLFW_PLATFORM, only_x11 ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    if (glfwInit() == GLFW_FALSE) {
        return tl::unexpected(Error{ErrorCode::NoDisplay, "window",
                                    "there is no display (" + last_error() +
                                        "); run this on a desktop, set DISPLAY, or start it with xvfb-run"});
    }
    auto state = std::make_unique<State>();
    state->window = open_window(settings, GLFW_NATIVE_CONTEXT_API);
    state->window = state->window != nullptr ? state->window : open_window(settings, GLFW_EGL_CONTEXT_API);
    if (state->window == nullptr) {
        return tl::unexpected(render::no_driver("the display has no OpenGL 4.5 (" + last_error() + ")"));
    }
    glfwMakeContextCurrent(state->window);
    glfwSwapInterval(settings.vsync ? 1 : 0);
    state->listen();
    state->measure();
    return Window(std::move(state));
}

Window::Window(std::unique_ptr<State> state) : state_(std::move(state)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

bool Window::next_frame() {
    glfwPollEvents();
    state_->queue.deal(state_->input);
    state_->measure();
    const double before = std::exchange(state_->time, glfwGetTime());
    state_->input.seconds = before < 0.0 ? 0.0F : static_cast<float>(state_->time - before);
    const bool closing = glfwWindowShouldClose(state_->window) == GLFW_TRUE;
    glfwSetWindowShouldClose(state_->window, GLFW_FALSE);
    return !closing;
}

const Input& Window::input() const {
    return state_->input;
}

float Window::content_scale() const {
    float scale = 1.0F;
    glfwGetWindowContentScale(state_->window, &scale, nullptr);
    return scale > 0.0F ? scale : 1.0F;
}

void Window::show(Renderer& renderer) {
    renderer.present(state_->input.size);
    glfwSwapBuffers(state_->window);
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(state_->window, title.c_str());
}

void Window::capture_pointer(bool captured) {
    const int mode = captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL;
    if (glfwGetInputMode(state_->window, GLFW_CURSOR) != mode) {
        glfwSetInputMode(state_->window, GLFW_CURSOR, mode);
        state_->pointer_known = false;
    }
}

} // namespace kiln
