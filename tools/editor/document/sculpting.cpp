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

RasterPart dabbed(const Raster& raster, const Brush& brush, glm::vec2 middle, glm::vec2 spacing, float seconds,
                  const Dab& dab) {
    const glm::vec2 low = glm::max(glm::ceil(middle - brush.radius / spacing), 0.0F);
    const glm::vec2 high = glm::min(glm::floor(middle + brush.radius / spacing), glm::vec2(raster.size() - 1U));
    if (!glm::all(glm::lessThanEqual(low, high))) {
        return {};
    }
    const glm::uvec2 first(low);
    const glm::uvec2 size(high - low + 1.0F);
    RasterPart part = raster.part({first.x, first.y, size.x, size.y});
    const std::size_t channels = raster.channels();
    for (std::size_t index = 0; index < part.values.size() / channels; ++index) {
        const glm::uvec2 sample = first + glm::uvec2(index % size.x, index / size.x);
        if (const float away = glm::length((glm::vec2(sample) - middle) * spacing) / brush.radius; away < 1.0F) {
            dab(sample, std::span(part.values).subspan(index * channels, channels),
                brush.strength * seconds * glm::smoothstep(0.0F, 1.0F, 1 - away));
        }
    }
    return part;
}

RasterPart sculpted(const Terrain& terrain, const Brush& brush, const glm::vec3& centre, float seconds) {
    const Box& bounds = terrain.bounds();
    const glm::vec2 last = terrain.samples() - 1U;
    const glm::vec2 spacing = glm::vec2(bounds.size().x, bounds.size().z) / last;
    const glm::vec2 middle = glm::vec2(centre.x - bounds.min.x, centre.z - bounds.min.z) / spacing;
    const float steps_a_metre = highest / bounds.size().y;
    const auto dab = [&](glm::uvec2 sample, std::span<std::uint16_t> height, float amount) {
        auto value = static_cast<float>(height[0]);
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
        height[0] = static_cast<std::uint16_t>(std::lround(std::clamp(value, 0.0F, highest)));
    };
    return dabbed(Raster(terrain), brush, middle, spacing, seconds, dab);
}

} // namespace kiln::editing
