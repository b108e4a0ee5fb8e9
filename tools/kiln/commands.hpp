#pragma once

// The subcommands. Each returns the program's exit status.

#include "cli/call.hpp"

namespace kiln::tool {

Status run_build(const pipeline::Path& source, CookOptions options);
Status run_convert(const std::vector<pipeline::Path>& files, const CookOptions& options);
Status run_diff(const std::string& before, const std::string& after, DiffFormat format);
Status run_export(const pipeline::ExportOptions& options, const pipeline::OverwritePolicy& policy);
Status run_inspect(const std::string& file, bool as_json, const CookOptions& options);
Status run_pack(const pipeline::Path& folder, const pipeline::PackOptions& options);
Status run_unpack(const std::string& path, const pipeline::Path& folder, const pipeline::OverwritePolicy& policy);
Status run_prune(const std::string& folder, std::uint64_t most_bytes);
/// If `source` is not empty, it also compares the build with the sources in that folder.
Status run_verify(const std::vector<std::string>& paths, const std::string& source, const CookOptions& options);

} // namespace kiln::tool
