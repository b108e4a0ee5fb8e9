#pragma once

#include "cook/texture/mips.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {

/// Returns the size at which an image is stored. It keeps the image's shape within `max_side`, where 0 is no bound, and
/// its sides are whole blocks of the format. They are rounded up, unless that would pass `max_side`.
[[nodiscard]] glm::uvec2 stored_size(glm::uvec2 size, TextureFormat format, std::uint32_t max_side);

/// Returns whether `max_side` may change what is stored of an image of that size.
[[nodiscard]] bool is_bound_by(std::uint32_t max_side, glm::uvec2 size, TextureFormat format);

/// Returns the image at its `stored_size`. Only a small image of few colours that must grow is treated otherwise: each
/// of its texels is repeated a whole number of times, so that a palette's colours do not mix.
[[nodiscard]] Image fitted_to_format(Image image, TextureFormat format, std::uint32_t max_side,
                                     const MipSettings& settings);

/// Along an axis that shrinks, a texel is the mean of the area that it covers. Along one that grows, it is
/// interpolated.
[[nodiscard]] LinearImage resized(LinearImage image, glm::uvec2 size, bool weigh_by_alpha = false);

} // namespace kiln::pipeline
