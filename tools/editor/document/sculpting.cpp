#include "editor/document/sculpting.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::editing {
namespace {

constexpr float highest = 65535.0F;

float mean_around(const Terrain& terrain, glm::ivec2 sample, int reach) {
    const glm::ivec2 last = glm::ivec2(terrain.samples()) - 1;
    float sum = 0.0F;
    for (const int z : {-reach, 0, reach}) {
        for (const int x : {-reach, 0, reach}) {
            const glm::ivec2 other = glm::clamp(sample + glm::ivec2(x, z), glm::ivec2(0), last);
            sum += static_cast<float>(terrain.values()[static_cast<std::size_t>(other.y) * (last.x + 1) + other.x]);
        }
    }
    return sum / 9;
}

} // namespace

Heights heights_in(const Terrain& terrain, const Region& region) {
    Heights heights{region};
    for (std::size_t row = region.y; row < region.y + region.height; ++row) {
        const auto values = terrain.values().subspan(row * terrain.samples().x + region.x, region.width);
        heights.values.insert(heights.values.end(), values.begin(), values.end());
    }
    return heights;
}

Heights brushed(const Terrain& terrain, const Brush& brush, const glm::vec3& centre, float seconds) {
    const Box& bounds = terrain.bounds();
    const glm::vec2 last = terrain.samples() - 1U;
    const glm::vec2 spacing = glm::vec2(bounds.size().x, bounds.size().z) / last;
    const glm::vec2 middle = glm::vec2(centre.x - bounds.min.x, centre.z - bounds.min.z) / spacing;
    const glm::vec2 low = glm::max(glm::ceil(middle - brush.radius / spacing), 0.0F);
    const glm::vec2 high = glm::min(glm::floor(middle + brush.radius / spacing), last);
    if (!glm::all(glm::lessThanEqual(low, high))) {
        return {};
    }
    const glm::uvec2 first(low);
    const glm::uvec2 size(high - low + 1.0F);
    Heights heights = heights_in(terrain, {first.x, first.y, size.x, size.y});
    const float steps_a_metre = highest / bounds.size().y;
    for (std::size_t index = 0; index < heights.values.size(); ++index) {
        const glm::uvec2 sample = first + glm::uvec2(index % size.x, index / size.x);
        const float away = std::min(glm::length((glm::vec2(sample) - middle) * spacing) / brush.radius, 1.0F);
        const float amount = brush.strength * seconds * glm::smoothstep(0.0F, 1.0F, 1 - away);
        auto value = static_cast<float>(heights.values[index]);
        if (brush.kind == BrushKind::Raise || brush.kind == BrushKind::Lower) {
            value += (brush.kind == BrushKind::Raise ? amount : -amount) * steps_a_metre;
        } else {
            // The nearest samples alone would take minutes on a fine map; far ones alone would leave its noise.
            const int reach = std::max(1, static_cast<int>(std::min(brush.radius / spacing.x, last.x) / 6));
            const float goal = brush.kind == BrushKind::Flatten
                                   ? (centre.y - bounds.min.y) * steps_a_metre
                                   : (mean_around(terrain, sample, 1) + mean_around(terrain, sample, reach)) / 2;
            value = glm::mix(goal, value, std::exp(-amount));
        }
        heights.values[index] = static_cast<std::uint16_t>(std::lround(std::clamp(value, 0.0F, highest)));
    }
    return heights;
}

} // namespace kiln::editing
