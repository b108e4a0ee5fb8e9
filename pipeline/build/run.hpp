#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "build/plan.hpp"

namespace kiln::pipeline {

/// Hears of a build as it runs, from one thread at a time.
struct Observer {
    /// In an order that does not depend on timing.
    std::function<void(const Diagnostic&)> diagnostic;
    /// The total grows once, when the models have said which textures they need.
    std::function<void(std::size_t done, std::size_t total, std::string_view name)> progress;
};

struct Summary {
    std::size_t models = 0;
    std::size_t sets = 0;
    std::size_t meshes = 0;
    std::size_t textures = 0;
    std::uint64_t bytes = 0;
    /// Sources, of any kind.
    std::size_t failed = 0;
    std::size_t errors = 0;
    std::size_t warnings = 0;
};

/// Cooks the plan into `output` on `jobs` threads, 0 for one a core. An asset that fails leaves nothing behind, and
/// does not stop the others.
Summary run_build(const Plan& plan, const std::filesystem::path& output, std::size_t jobs, const Observer& observer);

} // namespace kiln::pipeline
