#pragma once

// The flags of `convert` and `build`.

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace kiln::tool {

/// Adds the flags that `build` and `convert` share.
void add_cook_flags(CLI::App& command, CookOptions& options);
void add_build_flags(CLI::App& command, CookOptions& options);

/// Adds only the flags that stand for keys of kiln.toml.
void add_setting_flags(CLI::App& command, CookOptions& options);
void add_texture_path_flag(CLI::App& command, CookOptions& options);
std::vector<CLI::Option*> add_pack_flags(CLI::App& command, pipeline::PackOptions& options);

/// Bytes from text such as "500M", "1.5GiB" or "2 GB". Throws a CLI::ValidationError.
[[nodiscard]] std::uint64_t to_size(const std::string& flag, const std::string& text);

} // namespace kiln::tool
