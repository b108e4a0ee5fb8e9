#pragma once

#include <string>

#include <fmt/core.h>

#include "kiln/math.hpp"

namespace kiln::tool {

/// Returns text such as "1.94 × 0.025 × 6090 m".
[[nodiscard]] inline std::string size_text(const Box& bounds) {
    const auto side = [](float metres) {
        return metres < 100 ? fmt::format("{:.3g}", metres) : fmt::format("{:.0f}", metres);
    };
    const glm::vec3 size = bounds.size();
    return fmt::format("{} × {} × {} m", side(size.x), side(size.y), side(size.z));
}

} // namespace kiln::tool
