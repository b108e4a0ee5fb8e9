#include "editor/document/painting.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// The layers' weights are those of `layer_shares` in the renderer's ground.glsl.

namespace kiln::editing {
namespace {

constexpr float full = 65535.0F;

float within(float value, glm::vec2 range, float fade) {
    return glm::smoothstep(-fade, fade, value - range.x) * glm::smoothstep(-fade, fade, range.y - value);
}

glm::vec4 weights_by_rules(std::span<const pipeline::SourceLayer> layers, float height, float slope) {
    constexpr float slope_fade = 4.0F;
    glm::vec4 weights(1.0F, 0.0F, 0.0F, 0.0F);
    for (int number = 1; number < std::ssize(layers); ++number) {
        const pipeline::SourceLayer& layer = layers[number];
        const glm::vec2 slopes = layer.slope + glm::vec2(layer.slope.x <= 0.0F ? -slope_fade : 0.0F,
                                                         layer.slope.y >= 90.0F ? slope_fade : 0.0F);
        const float cover =
            within(slope, slopes, slope_fade) * within(height, layer.height, std::max(layer.fade / 2, 1e-4F));
        weights *= 1.0F - cover;
        weights[number] = cover;
    }
    return weights;
}

glm::vec4 weights_in(std::span<const std::uint16_t> texel, int layers) {
    glm::vec4 weights(0.0F);
    for (int number = 0; number + 1 < layers; ++number) {
        weights[number] = static_cast<float>(texel[number]) / full;
    }
    const float sum = weights.x + weights.y + weights.z;
    weights[layers - 1] = std::max(1.0F - sum, 0.0F);
    return weights / std::max(sum, 1.0F);
}

/// The last layer's weight is written too, so that a layer that is added later starts with none.
void store(const glm::vec4& weights, std::span<std::uint16_t> texel) {
    for (int number = 0; number < 3; ++number) {
        texel[number] = static_cast<std::uint16_t>(std::lround(weights[number] * full));
    }
}

} // namespace

Raster splat_from_rules(const Terrain& terrain, std::span<const pipeline::SourceLayer> layers) {
    constexpr float texels_a_metre = 4.0F;
    const Box& bounds = terrain.bounds();
    const glm::vec2 extent(bounds.size().x, bounds.size().z);
    const glm::uvec2 wanted = glm::clamp(extent * texels_a_metre, 64.0F, 2048.0F);
    const glm::uvec2 size(std::bit_ceil(wanted.x), std::bit_ceil(wanted.y));
    const glm::vec2 reach = extent / glm::vec2(terrain.samples() - 1U);
    std::vector<std::uint16_t> values(std::size_t{4} * size.x * size.y, UINT16_MAX);
    for (std::size_t index = 0; index < values.size() / 4; ++index) {
        const glm::vec2 place = glm::vec2(bounds.min.x, bounds.min.z) +
                                (glm::vec2(index % size.x, index / size.x) + 0.5F) / glm::vec2(size) * extent;
        const auto height = [&](float x, float z) { return terrain.height(place.x + x, place.y + z); };
        // The terrain is drawn with smooth normals, and not with those of its triangles.
        const glm::vec2 rise(height(reach.x, 0) - height(-reach.x, 0), height(0, reach.y) - height(0, -reach.y));
        const float slope = glm::degrees(std::atan(glm::length(rise / (2.0F * reach))));
        store(weights_by_rules(layers, height(0, 0), slope), std::span(values).subspan(4 * index));
    }
    Raster splat(RasterKind::Splat, size, std::move(values));
    splat.quantize(splat.whole());
    return splat;
}

RasterPart painted(const Raster& splat, const pipeline::SourceTerrain& terrain, const Brush& brush,
                   const glm::vec3& centre, float seconds) {
    const Box bounds = pipeline::standing_box(terrain.position, terrain.size);
    const glm::vec2 spacing = glm::vec2(terrain.size.x, terrain.size.z) / glm::vec2(splat.size());
    const glm::vec2 middle = glm::vec2(centre.x - bounds.min.x, centre.z - bounds.min.z) / spacing - 0.5F;
    const auto layers = static_cast<int>(terrain.layers.size());
    glm::vec4 goal(0.0F);
    goal[static_cast<int>(brush.layer)] = 1.0F;
    return dabbed(splat, brush, middle, spacing, seconds,
                  [&](glm::uvec2, std::span<std::uint16_t> texel, float amount) {
                      store(glm::mix(goal, weights_in(texel, layers), std::exp(-amount)), texel);
                  });
}

RasterPart with_layers(const Raster& splat, std::size_t count, std::span<const std::size_t> kept) {
    RasterPart part = splat.part(splat.whole());
    for (std::size_t first = 0; first < part.values.size(); first += 4) {
        const std::span<std::uint16_t> texel = std::span(part.values).subspan(first, 4);
        const glm::vec4 before = weights_in(texel, static_cast<int>(count));
        glm::vec4 weights(0.0F);
        for (int number = 0; number < std::ssize(kept); ++number) {
            weights[number] = before[static_cast<int>(kept[number])];
        }
        // Too little is rounding, and must not be enlarged into a pattern.
        const float sum = weights.x + weights.y + weights.z + weights.w;
        store(sum > 0.02F ? weights / sum : glm::vec4(1.0F, 0.0F, 0.0F, 0.0F), texel);
    }
    return part;
}

} // namespace kiln::editing
