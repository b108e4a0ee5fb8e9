#pragma once

#include <string>
#include <unordered_set>

#include "build/asset.hpp"
#include "build/run.hpp"

namespace kiln::pipeline {

/// Passes diagnostics and assets on to the observer and the log, and counts them in the summary. One thread uses it at
/// a time.
class Reporter {
public:
    Reporter(const Observer& observer, Summary& summary) : observer_(observer), summary_(summary) {}

    /// For diagnostics that are about no one asset.
    void report_of_build(const std::vector<Diagnostic>& diagnostics);
    void report(const Asset& asset);

private:
    /// Repeats are dropped: models that share a material library would each say the same about it.
    void say(const Diagnostic& diagnostic);

    const Observer& observer_;
    Summary& summary_;
    std::unordered_set<std::string> said_;
};

} // namespace kiln::pipeline
