#pragma once

// Paths as text. Art files write them with either kind of slash.

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/path.hpp"

namespace kiln::pipeline {

/// Returns what follows the last slash or backslash.
[[nodiscard]] std::string_view file_name_of(std::string_view path);
/// Returns all before the file's name, with the closing slash. It is empty for a bare name.
[[nodiscard]] std::string_view folder_of(std::string_view path);
/// Returns the file's name without its last extension.
[[nodiscard]] std::string_view stem_of(std::string_view path);
/// Returns the last extension in lower case, without the dot.
[[nodiscard]] std::string extension_of(std::string_view path);

/// Returns the relative path from the file `holder` to `target`. Both are names under one root folder.
[[nodiscard]] std::string reference_to(const std::string& target, const std::string& holder);

/// Returns `name` with only characters that every file system takes, and short enough to be part of a file's name.
[[nodiscard]] std::string safe_file_name(std::string_view name);

/// Returns why Windows cannot hold a file with this name under a folder, or nothing if it can. The name may have
/// folders in it, which end at `/`.
[[nodiscard]] std::optional<std::string> why_windows_refuses(std::string_view name);

/// Reports a name that Windows cannot hold: as an error there, and as a warning elsewhere. Returns whether it can.
bool check_name_for_windows(std::string_view name, Diagnostics& diagnostics);

/// Returns `path` relative to `folder` if it is that folder or lies under it. Both must be normal paths.
[[nodiscard]] std::optional<Path> path_under(const Path& folder, const Path& path);

} // namespace kiln::pipeline
