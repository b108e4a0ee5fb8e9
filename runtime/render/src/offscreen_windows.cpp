// Windows has no context without a window, so this one has a window that is never shown.

#include "kiln/offscreen.hpp"

#include <array>

#include "gl.hpp"
#include "windows_paths.hpp"

namespace kiln {

struct Offscreen::State {
    HWND window = CreateWindowExW(0, L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr, nullptr);
    HDC device = GetDC(window);
    HGLRC context = nullptr;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        take(nullptr);
        ReleaseDC(window, device);
        DestroyWindow(window);
    }

    /// Makes `next` the current context, in place of the one that it had.
    bool take(HGLRC next) {
        if (context != nullptr) {
            wglDeleteContext(context);
        }
        context = next;
        return context != nullptr && wglMakeCurrent(device, context) != FALSE;
    }
};

Result<Offscreen> Offscreen::create(const OffscreenSettings& settings) {
    // From the extension WGL_ARB_create_context.
    using CreateContext = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
    constexpr int major_version = 0x2091;
    constexpr int minor_version = 0x2092;
    constexpr int flags = 0x2094;
    constexpr int profile = 0x9126;
    constexpr int core = 1;
    const std::array wanted = {major_version, 4, minor_version, 5, profile, core, flags, settings.debug ? 1 : 0, 0};

    auto state = std::make_unique<State>();
    PIXELFORMATDESCRIPTOR format{};
    format.nSize = sizeof format;
    format.nVersion = 1;
    format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL;
    format.cColorBits = 24;
    // The function that makes a modern context can be found only while an old one is current.
    if (state->window != nullptr &&
        SetPixelFormat(state->device, ChoosePixelFormat(state->device, &format), &format) != FALSE &&
        state->take(wglCreateContext(state->device))) {
        const auto create = reinterpret_cast<CreateContext>(
            reinterpret_cast<void (*)()>(wglGetProcAddress("wglCreateContextAttribsARB")));
        if (create != nullptr && state->take(create(state->device, nullptr, wanted.data()))) {
            return Offscreen(std::move(state));
        }
    }
    return tl::unexpected(render::no_driver("no driver offers OpenGL 4.5"));
}

Offscreen::Offscreen(std::unique_ptr<State> state) : state_(std::move(state)) {}
Offscreen::Offscreen(Offscreen&& other) noexcept = default;
Offscreen& Offscreen::operator=(Offscreen&& other) noexcept = default;
Offscreen::~Offscreen() = default;

} // namespace kiln
