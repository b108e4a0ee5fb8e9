#include "os.hpp"

namespace kiln::render::os {

bool has_gl() {
    // opengl32.dll is part of Windows.
    return true;
}

bool lacks_wayland() {
    return true;
}

} // namespace kiln::render::os
