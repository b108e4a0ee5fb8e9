#pragma once

#include "cook/texture/encoding/line_fit.hpp"

namespace kiln::pipeline {

/// Improves a fit. In turns, it chooses the best stored endpoints for the indices, and the best indices for the
/// endpoints, both by the exact decoded values. It also starts from `restarts` other spreads of the indices.
[[nodiscard]] LineFit search_line(const Points& points, TexelMask mask, const LineFormat& format, const LineFit& fit,
                                  int restarts);

} // namespace kiln::pipeline
