#pragma once

// All that the pipeline and the tools ask of the operating system, beyond std::filesystem.

#include <filesystem>
#include <optional>

#include "base/bytes.hpp"

namespace kiln::pipeline::os {

/// Writes a new file with an unused name in `folder`, and returns its path. On failure it leaves none.
[[nodiscard]] std::filesystem::path write_temporary(const std::filesystem::path& folder, ByteSpan bytes);

/// The width of the terminal on stderr, if there is one that takes escape codes.
[[nodiscard]] std::optional<int> terminal_width();

} // namespace kiln::pipeline::os
