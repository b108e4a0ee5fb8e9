#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Finds the patterns of `drop_nodes`, `materials` and `clips` that match nothing in any model that they apply to.
class UnusedPatterns {
public:
    /// Notes which patterns matched in a source that has these settings. `settings` must outlive this object.
    void add(const Settings& settings, std::span<const std::string> matched);
    /// Notes a source that was not cooked, in which any of its patterns may match.
    void add_unknown(const Settings& settings) { uses_[&settings].is_unknown = true; }

    /// Returns a warning for each unused pattern, in the order of their lines. `file` is kiln.toml.
    [[nodiscard]] std::vector<Diagnostic> diagnostics(const std::string& file) const;

private:
    struct Use {
        std::set<std::string> matched;
        bool is_unknown = false;
    };

    std::map<const Settings*, Use> uses_;
};

} // namespace kiln::pipeline
