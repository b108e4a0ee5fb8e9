#pragma once

// Paths as text. Art files write them with either kind of slash.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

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

/// Returns the absolute path without `.`, `..` or a closing slash. Links are not resolved.
[[nodiscard]] std::filesystem::path normal_path(const std::filesystem::path& path);

/// Returns `path` relative to `folder` if it is that folder or lies under it. Both must be normal paths.
[[nodiscard]] std::optional<std::filesystem::path> path_under(const std::filesystem::path& folder,
                                                              const std::filesystem::path& path);

} // namespace kiln::pipeline
