#pragma once

// The log of `--log` and `-v`: what kiln did and when. Results and diagnostics are printed whether or not it is on.

#include <string_view>

#include <fmt/core.h>

#include "base/path.hpp"

namespace kiln::pipeline {

/// Starts writing the log to `file` unless that is empty, and to stderr if `to_stderr`. A plain file is replaced, and a
/// stream is added to. Call it before any other thread starts. Fails if the file cannot be opened.
void start_log(const Path& file, bool to_stderr);

/// Whether `start_log` has given the log somewhere to go.
[[nodiscard]] bool is_logging();
/// Whether stderr is among those places, so that a progress bar would be written over.
[[nodiscard]] bool is_logging_to_stderr();

/// Adds one line with the time, and flushes it. Control characters are escaped, and the credentials in a URL removed.
/// Thread-safe.
void write_log_line(std::string_view text);

/// Formats a line for `write_log_line`, if the log is on.
template <class... Args>
void write_log(fmt::format_string<Args...> format, Args&&... args) {
    if (is_logging()) {
        write_log_line(fmt::format(format, std::forward<Args>(args)...));
    }
}

} // namespace kiln::pipeline
