#pragma once

#include "image/image.hpp"

namespace kiln::pipeline {

/// Returns the normal map of a bump map, with green pointing up. White is higher than black by a hundredth of the
/// image's longer side, so the result does not depend on the resolution. The image is taken to repeat.
[[nodiscard]] Image normals_from_heights(const Image& heights);

} // namespace kiln::pipeline
