#pragma once

#include "cli/options.hpp"

namespace kiln::tool {

/// Runs a plan with a progress bar, a closing summary, and any pack and reports; what `build` and `convert` share.
/// `also` hears of each asset.
pipeline::Summary run_plan(const pipeline::Plan& plan, const CookOptions& options,
                           const std::function<void(const pipeline::AssetReport&)>& also = {});

/// Packs the files that `names` gives, says so on stdout, and returns the errors.
[[nodiscard]] std::vector<pipeline::Diagnostic> pack_files(const pipeline::Path& folder,
                                                           const std::function<std::vector<std::string>()>& names,
                                                           const pipeline::PackOptions& options);

} // namespace kiln::tool
