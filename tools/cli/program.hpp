#pragma once

#include <functional>
#include <optional>
#include "cli/call.hpp"

namespace kiln::tool {

/// The `main` of `kiln` and of `kiln-gl`. In a worker process it serves jobs. Otherwise it parses the command line,
/// calls `run`, and reports anything that it throws.
[[nodiscard]] int run_program(int count, char** arguments, Status (*run)(Call&));

/// Checks every file that the call names to be written against the policy, then starts the log and runs `command`. If
/// one is refused, it says so and nothing is written. Empty paths among `outputs` are left out.
[[nodiscard]] Status run_command(const CommonOptions& options, std::vector<pipeline::PlannedWrite> outputs,
                                 const std::function<Status()>& command);

/// Replaces this process with `kiln-gl`, given the same arguments. Throws if that cannot start.
[[noreturn]] void hand_over_to_kiln_gl(std::vector<std::string> words);

} // namespace kiln::tool
