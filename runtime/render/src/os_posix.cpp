#include <cstdlib>

#include <dlfcn.h>

#include "os.hpp"

namespace kiln::render::os {
namespace {

/// It stays loaded, as libepoxy is about to ask for it.
bool load(const char* library) {
    return dlopen(library, RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

} // namespace

bool has_gl() {
    return load("libGL.so.1") || load("libOpenGL.so.0");
}

bool has_egl() {
    return load("libEGL.so.1");
}

bool lacks_wayland() {
    return std::getenv("XDG_RUNTIME_DIR") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr &&
           std::getenv("WAYLAND_SOCKET") == nullptr;
}

} // namespace kiln::render::os
