#pragma once

#include "commands.hpp"

namespace kiln::tool {

/// Runs a plan with a progress bar, a closing summary and any reports; what `build` and `convert` share. `also` hears
/// of each asset.
Status run_plan(const pipeline::Plan& plan, const CookOptions& options,
                const std::function<void(const pipeline::AssetReport&)>& also = {});

} // namespace kiln::tool
