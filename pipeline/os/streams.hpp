#pragma once

// The terminal, and outputs that are added to rather than replaced.

#include <cstdio>
#include <memory>
#include <optional>

#include "base/path.hpp"

namespace kiln::pipeline::os {

/// Returns stdout or stderr if `path` names the file that it is writing to, and else null.
[[nodiscard]] std::FILE* standard_stream_at(const Path& path);

/// Whether `path` is something to add to rather than to replace: a device, a pipe, or a file that this process was
/// given open. On Windows too, /dev/stdout, /dev/stderr and /dev/null have their usual meanings.
[[nodiscard]] bool is_stream(const Path& path);

using OwnedStream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Opens a stream to add to it, or a plain file to replace its content. Throws std::system_error.
[[nodiscard]] OwnedStream open_stream(const Path& path);

/// The width of the terminal on stderr, if there is one that takes escape codes.
[[nodiscard]] std::optional<int> terminal_width();

} // namespace kiln::pipeline::os
