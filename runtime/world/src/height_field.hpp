#pragma once

#include <array>
#include <vector>

#include "kiln/terrain.hpp"
#include "triangle_tests.hpp"

namespace kiln::detail {

/// A square of `chunk_cells` cells each way, each of which is 2 to the power of `tier` samples wide.
struct ChunkId {
    std::uint32_t tier = 0;
    glm::uvec2 place{0};
};

inline constexpr std::uint32_t chunk_cells = 32;

/// A terrain's heights, and what is known of each chunk of them.
struct HeightField {
    struct Chunk {
        std::uint16_t least = 0;
        std::uint16_t most = 0;
        /// At least the distance between its triangles and the finest, in steps of the heights.
        float error = 0.0F;
    };

    struct Tier {
        glm::uvec2 count{0};
        /// Where its chunks start among all.
        std::size_t first = 0;
    };

    glm::uvec2 samples{0};
    /// Into the file, or into the own ones.
    std::span<const std::uint16_t> values;
    Blob file;
    std::vector<std::uint16_t> own;
    /// Finest first, down to one chunk.
    std::vector<Tier> tiers;
    std::vector<Chunk> chunks;

    [[nodiscard]] static const HeightField& of(const Terrain& terrain) { return *terrain.field_; }

    [[nodiscard]] std::uint16_t at(glm::uvec2 sample) const {
        return values[std::size_t{sample.y} * samples.x + sample.x];
    }
    [[nodiscard]] ChunkId root() const { return {static_cast<std::uint32_t>(tiers.size() - 1)}; }
    [[nodiscard]] bool has(ChunkId id) const {
        return id.place.x < tiers[id.tier].count.x && id.place.y < tiers[id.tier].count.y;
    }
    [[nodiscard]] std::size_t number(ChunkId id) const {
        return tiers[id.tier].first + std::size_t{id.place.y} * tiers[id.tier].count.x + id.place.x;
    }
    /// The sample at one of a chunk's vertices. Those past the terrain's edge lie on it.
    [[nodiscard]] glm::uvec2 sample(ChunkId id, glm::uvec2 vertex) const {
        return glm::min((id.place * chunk_cells + vertex) << id.tier, samples - 1U);
    }

    template <class Visit>
    void each_child(ChunkId id, const Visit& visit) const {
        for (std::uint32_t quarter = 0; quarter < 4 && id.tier > 0; ++quarter) {
            if (const ChunkId child{id.tier - 1, id.place * 2U + glm::uvec2(quarter % 2, quarter / 2)}; has(child)) {
                visit(child);
            }
        }
    }

    /// Whether a chunk has any of the region's samples, or of those within `margin` of them.
    [[nodiscard]] bool touches(ChunkId id, const Region& region, std::uint32_t margin) const {
        const glm::uvec2 first = sample(id, glm::uvec2(0));
        const glm::uvec2 last = sample(id, glm::uvec2(chunk_cells)) + margin;
        return region.x <= last.x && region.y <= last.y && first.x < region.x + region.width + margin &&
               first.y < region.y + region.height + margin;
    }
};

[[nodiscard]] Box chunk_bounds(const Terrain& terrain, ChunkId id);

/// The two triangles of the cell whose first corner is that sample, facing up.
[[nodiscard]] std::array<Triangle, 2> cell_triangles(const Terrain& terrain, glm::uvec2 cell);

/// The cell at a place in the world, or the nearest.
[[nodiscard]] glm::uvec2 cell_at(const Terrain& terrain, const glm::vec3& place);

/// Calls `visit` with each triangle that a probe in the world may touch.
template <class Visit>
void each_triangle_near(const Terrain& terrain, const Probe& probe, const Visit& visit,
                        std::optional<ChunkId> under = std::nullopt) {
    const HeightField& field = HeightField::of(terrain);
    const ChunkId id = under.value_or(field.root());
    const glm::vec3 margin = probe.half + 1e-6F * glm::length(glm::abs(probe.origin) + terrain.bounds().size());
    const Slabs slabs(probe.origin, probe.step);
    const Box bounds = chunk_bounds(terrain, id).grown(margin);
    const glm::vec2 span = slabs.span(bounds.min, bounds.max, probe.most);
    if (!(span.x <= span.y)) {
        return;
    }
    if (id.tier > 0) {
        field.each_child(id, [&](ChunkId child) { each_triangle_near(terrain, probe, visit, child); });
        return;
    }
    const auto cells_passed = [&](const glm::vec2& part) {
        const glm::vec3 start = probe.origin + probe.step * part.x;
        const glm::vec3 end = probe.origin + probe.step * part.y;
        return std::pair(glm::max(cell_at(terrain, glm::min(start, end) - margin), id.place * chunk_cells),
                         glm::min(cell_at(terrain, glm::max(start, end) + margin), (id.place + 1U) * chunk_cells - 1U));
    };
    const auto [top, bottom] = cells_passed(span);
    for (std::uint32_t row = top.y; row <= bottom.y; ++row) {
        const glm::vec2 part =
            slabs.span({bounds.min.x, bounds.min.y, terrain.position({0, row}).z - margin.z},
                       {bounds.max.x, bounds.max.y, terrain.position({0, row + 1}).z + margin.z}, probe.most);
        if (!(part.x <= part.y)) {
            continue;
        }
        const float lowest = probe.origin.y + probe.step.y * (probe.step.y < 0.0F ? part.y : part.x) - margin.y;
        const float floor = (lowest - terrain.bounds().min.y) / terrain.bounds().size().y * UINT16_MAX;
        const auto [left, right] = cells_passed(part);
        for (glm::uvec2 cell(left.x, row); cell.x <= right.x; ++cell.x) {
            if (static_cast<float>(std::max({field.at(cell), field.at({cell.x + 1, row}), field.at({cell.x, row + 1}),
                                             field.at(cell + 1U)})) >= floor) {
                for (const Triangle& triangle : cell_triangles(terrain, cell)) {
                    visit(triangle);
                }
            }
        }
    }
}

} // namespace kiln::detail
