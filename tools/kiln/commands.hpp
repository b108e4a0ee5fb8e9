#pragma once

// The subcommands. Each returns the program's exit status.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "build/plan.hpp"

namespace kiln::tool {

enum class Status { Success = 0, Failed = 1, WrongCall = 2 };

struct CookOptions {
    std::filesystem::path output;
    /// 0 for one a core.
    std::size_t jobs = 0;
    pipeline::PlanOptions plan;
};

struct ExportOptions {
    std::string model;
    std::filesystem::path output;
    std::size_t lod = 0;
    std::optional<std::string> set;
    std::optional<std::string> clip;
    std::optional<float> seconds;
};

Status run_build(const std::filesystem::path& source, const CookOptions& options);
Status run_convert(const std::vector<std::filesystem::path>& files, const CookOptions& options);
Status run_export(const ExportOptions& options);
Status run_inspect(const std::string& file, bool as_json);
Status run_verify(const std::vector<std::filesystem::path>& paths);

/// Runs a plan with a progress bar and a closing summary; what `build` and `convert` share.
Status run_plan(const pipeline::Plan& plan, const CookOptions& options);

} // namespace kiln::tool
