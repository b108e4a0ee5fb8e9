#pragma once

// libepoxy ends the program if a library that it needs is missing, so these look first.

namespace kiln::render::os {

[[nodiscard]] bool has_gl();
[[nodiscard]] bool has_egl();

} // namespace kiln::render::os
