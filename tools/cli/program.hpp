#pragma once

#include <optional>

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace kiln::tool {

/// The `main` of `kiln` and of `kiln-gl`. As a worker it serves jobs; else it calls `run`, and says what that throws.
[[nodiscard]] int run_program(int count, char** arguments, Status (*run)(int, char**));

/// Returns the status to end with if the call was wrong or asked for help.
[[nodiscard]] std::optional<Status> parse_call(CLI::App& app, int count, char** arguments);

/// Goes on as `kiln-gl`, with the same arguments. It returns only by failing.
[[noreturn]] void hand_over_to_kiln_gl(int count, char** arguments);

} // namespace kiln::tool
