#pragma once

#include <cstdint>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

/// Writes each node's matrix from its own space to the model's. The three spans are of one length.
void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices);

} // namespace kiln
