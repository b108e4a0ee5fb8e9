#pragma once

#include "build/plan.hpp"
#include "files/cooked_tree.hpp"

namespace kiln::tool {

/// Compares each model and set of a build with its source, and prints how far apart they are. Returns whether all are
/// within their tolerances.
[[nodiscard]] bool check_against_source(const pipeline::CookedTree& cooked, const std::string& path,
                                        const std::string& source, pipeline::PlanOptions options);

} // namespace kiln::tool
