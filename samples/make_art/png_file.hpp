#pragma once

#include <functional>
#include <string>

#include <glm/common.hpp>

#include "image/image.hpp"

namespace kiln::art {

/// A square PNG. `color_at` takes a texel's middle, from 0 to 1 from the top left, and gives its channels from 0 to 1.
[[nodiscard]] inline std::string png_file(std::uint32_t side,
                                          const std::function<glm::dvec3(const glm::dvec2&)>& color_at) {
    pipeline::Image image{side, side, std::vector<pipeline::Texel>(std::size_t{side} * side)};
    for (std::uint32_t texel = 0; texel < image.texels.size(); ++texel) {
        const glm::dvec2 place = (glm::dvec2(glm::uvec2(texel % side, texel / side)) + 0.5) / static_cast<double>(side);
        const glm::vec<3, std::uint8_t> color = glm::round(glm::clamp(color_at(place), 0.0, 1.0) * 255.0);
        image.texels[texel] = {color.r, color.g, color.b, 255};
    }
    return std::string(pipeline::as_text(write_png(image, pipeline::PngEffort::Small)));
}

} // namespace kiln::art
