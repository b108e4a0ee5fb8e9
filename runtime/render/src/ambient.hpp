#pragma once

#include <array>

#include "kiln/environment.hpp"

namespace kiln::render {

/// The light that a sky casts on a matt surface, for `LightingBlock::ambient`. It is worked out when the sky changes.
class Ambient {
public:
    using Factors = std::array<glm::vec4, 9>;

    [[nodiscard]] const Factors& of(const Sky& sky);

private:
    Hash cube_;
    std::array<glm::vec3, 3> gradient_{};
    Factors factors_{};
};

} // namespace kiln::render
