#pragma once

// A cut-out that is made smaller keeps its alpha-test coverage. Castaño, "Computing Alpha Mipmaps", 2010.

#include <functional>

#include "image/image.hpp"

namespace kiln::pipeline {

/// Returns the share of the texels that pass an alpha test at one half.
[[nodiscard]] double coverage_of(const Image& image);

/// Returns what to multiply `count` alphas by for `coverage` of them to pass, or as near to that as their values allow.
[[nodiscard]] float coverage_scale(std::size_t count, const std::function<float(std::size_t)>& alpha_at,
                                   double coverage);

} // namespace kiln::pipeline
