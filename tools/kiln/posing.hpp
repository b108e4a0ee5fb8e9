#pragma once

#include <optional>
#include <string>

#include "kiln/animation_set.hpp"

namespace kiln::tool {

struct PoseOptions {
    std::optional<std::string> set;
    std::optional<std::string> clip;
    std::optional<float> seconds;
    bool retarget = false;

    [[nodiscard]] bool any() const { return set || clip || seconds; }
};

/// With no name, the set's only clip, which also goes by its source's stem. It fails with the names that there are.
[[nodiscard]] Clip choose_clip(const AnimationSet& set, const std::optional<std::string>& name);

} // namespace kiln::tool
