#include "point_lights.hpp"

#include <algorithm>

namespace kiln::render {
namespace {

/// The first and the last tile each way.
std::pair<glm::uvec2, glm::uvec2> tiles_reached(const PointLight& light, const glm::mat4& to_clip) {
    constexpr float last = light_tiles - 1;
    glm::vec2 low(last);
    glm::vec2 high(0.0F);
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        const glm::vec3 side = glm::vec3(corner & 1U, corner >> 1U & 1U, corner >> 2U) * 2.0F - 1.0F;
        const glm::vec4 clip = to_clip * glm::vec4(light.position + side * light.range, 1.0F);
        const glm::vec2 tile = (glm::vec2(clip) / clip.w + 1.0F) * (light_tiles / 2.0F);
        if (clip.w <= 0.0F || glm::any(glm::isnan(tile))) {
            return {glm::uvec2(0), glm::uvec2(light_tiles - 1)};
        }
        low = glm::min(low, tile);
        high = glm::max(high, tile);
    }
    return {glm::max(low, 0.0F), glm::min(high, last)};
}

} // namespace

const LightsStorage* PointLights::arrange(std::span<const PointLight> lights, const Camera& camera) {
    const View view(camera);
    in_view_.clear();
    for (const PointLight& light : lights) {
        if (light.range > 0.0F && std::all_of(view.planes.begin(), view.planes.end(), [&](const glm::vec4& plane) {
                return glm::dot(plane, glm::vec4(light.position, 1.0F)) > -light.range;
            })) {
            in_view_.emplace_back(glm::distance(light.position, camera.position) - light.range, &light);
        }
    }
    const std::size_t count = std::min(in_view_.size(), most_lights);
    std::partial_sort(in_view_.begin(), in_view_.begin() + static_cast<std::ptrdiff_t>(count), in_view_.end());
    const glm::mat4 to_clip = camera.projection_matrix() * camera.view_matrix();
    storage_->tiles = {};
    for (std::size_t number = 0; number < count; ++number) {
        const PointLight& light = *in_view_[number].second;
        storage_->lights[number] = {light.position, light.range, light.color};
        const auto [first, last] = tiles_reached(light, to_clip);
        for (std::uint32_t row = first.y; row <= last.y; ++row) {
            for (std::uint32_t column = first.x; column <= last.x; ++column) {
                storage_->tiles[row * light_tiles + column][number / 32] |= 1U << number % 32;
            }
        }
    }
    return count > 0 ? storage_.get() : nullptr;
}

} // namespace kiln::render
