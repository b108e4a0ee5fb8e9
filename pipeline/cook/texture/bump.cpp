#include "cook/texture/bump.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {

Image normals_from_heights(const Image& heights) {
    const std::size_t width = heights.width;
    const std::size_t rows = heights.height;
    const float depth = static_cast<float>(std::max(width, rows)) / 100;
    const auto height_at = [&](std::size_t x, std::size_t y) {
        const std::size_t index = y % rows * width + x % width;
        return !heights.floats.empty()    ? heights.floats[index].r
               : heights.fine_red.empty() ? static_cast<float>(heights.texels[index][0]) / 255
                                          : static_cast<float>(heights.fine_red[index]) / 65535;
    };
    const auto normal_at = [&](std::size_t index) {
        const std::size_t x = index % width + width;
        const std::size_t y = index / width + rows;
        // The Sobel operator, which hides the steps of an 8-bit image. Rows run downwards.
        glm::vec2 slope(0.0F);
        for (std::size_t step = 0; step < 3; ++step) {
            slope += glm::vec2(height_at(x + 1, y + step - 1) - height_at(x - 1, y + step - 1),
                               height_at(x + step - 1, y - 1) - height_at(x + step - 1, y + 1)) *
                     (step == 1 ? 0.25F : 0.125F);
        }
        const glm::vec3 encoded = glm::normalize(glm::vec3(-slope * depth, 1.0F)) * 127.5F + 127.5F;
        const auto to_byte = [](float value) { return static_cast<std::uint8_t>(portable::nearest_whole(value)); };
        return Texel{to_byte(encoded.x), to_byte(encoded.y), to_byte(encoded.z), 255};
    };
    return {heights.width, heights.height, parallel_values(heights.texels.size(), normal_at), {}};
}

} // namespace kiln::pipeline
