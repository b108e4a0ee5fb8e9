#pragma once

// `--force`, `--log` and `-v`, and the start that all commands have in common.

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace kiln::tool {

struct CommonOptions {
    /// Has the call's inputs once `begin_command` has been called.
    pipeline::OverwritePolicy policy;
    std::filesystem::path log;
    bool verbose = false;
    /// The words of the call, for the log.
    std::vector<std::string> words;
};

/// Gives `--log` and `-v` to `app` and all its subcommands, and `--force` to those that write files.
void add_common_flags(CLI::App& app, CommonOptions& options);

/// Checks every file that the call names to be written against the policy, then starts the log and runs `command`. If
/// one is refused, it says so and nothing is written. Empty paths among `outputs` are left out.
[[nodiscard]] Status run_command(const CommonOptions& options, std::vector<pipeline::PlannedWrite> outputs,
                                 const std::function<Status()>& command);

} // namespace kiln::tool
