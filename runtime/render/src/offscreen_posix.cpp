#include "kiln/offscreen.hpp"

#include <array>
#include <vector>

#include "gl.hpp"
#include "os.hpp"

#include <epoxy/egl.h>

namespace kiln {

struct Offscreen::State {
    /// It is never terminated, since all contexts of the process share it.
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (context != EGL_NO_CONTEXT && eglGetCurrentContext() == context) {
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        if (context != EGL_NO_CONTEXT) {
            eglDestroyContext(display, context);
        }
    }
};

namespace {

bool is_software(EGLDeviceEXT device) {
    const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions != nullptr && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
}

/// Each graphics card comes first, since Mesa's platform for no display draws on the CPU if the card has another
/// driver.
std::vector<std::pair<EGLenum, void*>> platforms() {
    std::vector<std::pair<EGLenum, void*>> found;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base")) {
        return found;
    }
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
        epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_enumeration") &&
        epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_query")) {
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    }
    const auto add_devices = [&](bool software) {
        for (EGLDeviceEXT device : std::span(devices).first(count)) {
            if (is_software(device) == software) {
                found.emplace_back(EGL_PLATFORM_DEVICE_EXT, device);
            }
        }
    };
    add_devices(false);
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        found.emplace_back(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
    }
    add_devices(true);
    return found;
}

} // namespace

Result<Offscreen> Offscreen::create(const OffscreenSettings& settings) {
    if (!render::os::has_egl() || !render::os::has_gl()) {
        return tl::unexpected(render::no_driver("there is no EGL or OpenGL library"));
    }
    const std::array<EGLint, 9> wanted = {EGL_CONTEXT_MAJOR_VERSION,
                                          4,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          5,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_CONTEXT_OPENGL_DEBUG,
                                          settings.debug ? EGL_TRUE : EGL_FALSE,
                                          EGL_NONE};
    for (const auto& [platform, device] : platforms()) {
        auto state = std::make_unique<State>();
        state->display = eglGetPlatformDisplayEXT(platform, device, nullptr);
        if (state->display == EGL_NO_DISPLAY || eglInitialize(state->display, nullptr, nullptr) == EGL_FALSE ||
            eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
            continue;
        }
        state->context = eglCreateContext(state->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
        if (state->context != EGL_NO_CONTEXT &&
            eglMakeCurrent(state->display, EGL_NO_SURFACE, EGL_NO_SURFACE, state->context) == EGL_TRUE) {
            return Offscreen(std::move(state));
        }
    }
    return tl::unexpected(render::no_driver("no driver offers OpenGL 4.5 through EGL"));
}

Offscreen::Offscreen(std::unique_ptr<State> state) : state_(std::move(state)) {}
Offscreen::Offscreen(Offscreen&& other) noexcept = default;
Offscreen& Offscreen::operator=(Offscreen&& other) noexcept = default;
Offscreen::~Offscreen() = default;

} // namespace kiln
