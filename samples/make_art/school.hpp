#pragma once

#include "make_art/pieces.hpp"

namespace kiln::art {

/// A classroom, a desk and a chair as OBJ files, and their material library.
[[nodiscard]] Files school_files();

} // namespace kiln::art
