#pragma once

#include <functional>
#include <string>

#include "support/fixtures.hpp"

namespace kiln::test {

/// Whether kiln was built with astcenc.
[[nodiscard]] bool has_astc();

[[nodiscard]] Image paint_light(int width, int height, const std::function<glm::vec4(int x, int y)>& light_at);

/// An equirectangular image. Its centre lies towards +X, with +Z to the right of that.
[[nodiscard]] Image panorama(int width, const std::function<glm::vec3(const glm::vec3& direction)>& light_from);

/// A Radiance HDR of the image's floats, with no run-length coding.
[[nodiscard]] std::string radiance(const Image& image);

/// Of a texture in an HDR format.
[[nodiscard]] std::vector<glm::vec4> light_of(const Texture& texture, std::size_t mip = 0, std::size_t face = 0);

/// Soft, noisy and colourful, like a photograph.
[[nodiscard]] Image photograph(int width, int height);

} // namespace kiln::test
