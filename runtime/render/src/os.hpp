#pragma once

namespace kiln::render::os {

/// libepoxy ends the program if a library that it needs is missing, so these look first.
[[nodiscard]] bool has_gl();
#ifndef _WIN32
[[nodiscard]] bool has_egl();
#endif

/// Whether nothing says where a Wayland display might be.
[[nodiscard]] bool lacks_wayland();

} // namespace kiln::render::os
