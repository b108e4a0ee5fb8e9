#include "cli/options.hpp"
#include <algorithm>
#include "cli/console.hpp"

namespace kiln::tool {

void CookOptions::warn_of_unused_settings(std::string_view reason) const {
    for (const std::vector<std::string>* flags : {&model_flags, &image_flags, &general_flags}) {
        std::for_each(flags->begin(), flags->end(),
                      [reason](const std::string& flag) { warn_of_unused_flag(flag, reason); });
    }
    if (!plan.texture_paths.empty()) {
        warn_of_unused_flag("--texture-path", reason);
    }
}

} // namespace kiln::tool
