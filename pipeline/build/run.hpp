#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/path.hpp"
#include "build/cache/store.hpp"
#include "build/plan.hpp"
#include "build/summary.hpp"

namespace kiln::pipeline {

struct BuildOptions {
    Path output;
    /// 0 for one a core.
    std::size_t jobs = 0;
    /// Finds what would be done, and writes nothing.
    bool dry_run = false;
    /// `--force`: goes on where `guard_output_folder` would refuse.
    bool force = false;
    std::optional<SharedCacheSettings> cache;
    /// Fills the summary's `read`.
    bool lists_what_it_read = false;
};

/// Hears of a build as it runs, from one thread at a time. Diagnostics and assets come in an order that does not
/// depend on timing.
struct Observer {
    std::function<void(const Diagnostic&)> diagnostic;
    std::function<void(const AssetReport&)> asset;
    /// The total grows as models say which textures they need.
    std::function<void(std::size_t done, std::size_t total, std::string_view name)> progress;
    /// Another build has the output folder.
    std::function<void()> waiting;
    /// It is called after a build with no error, while no other can change the folder. What it returns is said of the
    /// build.
    std::function<std::vector<Diagnostic>()> finished;
};

/// Brings the output folder in line with the plan. An asset that fails keeps what it had there, and does not stop the
/// others. A flat plan is always cooked whole, and leaves no state.
///
/// The workers are this program, started with `worker_argument`, on which it must call `serve_jobs`.
Summary run_build(const Plan& plan, const BuildOptions& options, const Observer& observer);

} // namespace kiln::pipeline
