#pragma once

#include <chrono>
#include <map>
#include <set>
#include <span>
#include <string>
#include "base/path.hpp"
#include "build/plan.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

/// Tells when the sources of a build have changed. It polls, as that also works on network file systems.
class ChangeDetector {
public:
    /// `source` is a source folder, or a single model.
    ChangeDetector(Path source, PlanOptions options);

    /// Call it before each build, so that a change during the build is noticed afterwards.
    void begin_build();
    /// Call it after each build, with the paths of the files that the build read.
    void end_build(std::span<const std::string> read);

    /// Returns whether a source has changed since `begin_build`, and is no longer being written. It looks at the files
    /// at most ten times a second, and for at most a tenth of the time; in between it returns false at once.
    [[nodiscard]] bool poll();
    /// Sleeps until `poll` returns true.
    void wait();

private:
    using Clock = std::chrono::steady_clock;
    using Snapshot = std::map<std::string, os::Stamp>;

    [[nodiscard]] Snapshot take_snapshot() const;
    [[nodiscard]] bool differ(const Snapshot& before, const Snapshot& after) const;

    Path source_;
    PlanOptions options_;
    bool is_folder_;
    /// The files whose content matters. Of any other, such as a growing log, only its coming and going does.
    std::set<std::string> watched_;
    Snapshot built_;
    Snapshot last_seen_;
    Clock::time_point next_look_;
};

} // namespace kiln::pipeline
