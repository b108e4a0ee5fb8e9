#pragma once

// What a source tree and its kiln.toml leave out of a build, which a person may not have meant.

#include <set>

#include "build/plan.hpp"

namespace kiln::pipeline {

/// Warns of each path pattern in kiln.toml that matches nothing, and of a kiln.toml in a subfolder. `written` has the
/// names in the tree of what the build writes.
void warn_of_unused_rules(const Plan& plan, std::span<const std::string> written, Diagnostics& diagnostics);

/// Warns of links and special files that are skipped, and of sources in a folder that the build writes. A folder that
/// cannot be read is an error.
void report_skipped_sources(const Plan& plan, std::span<const std::string> written, Diagnostics& diagnostics);

/// Returns a warning for each pattern of a rule with image settings that matches images, of which none is `cooked`.
[[nodiscard]] std::vector<Diagnostic> rules_for_uncooked_images(const Plan& plan,
                                                                const std::set<std::string_view>& cooked);

} // namespace kiln::pipeline
