#include "kiln/terrain.hpp"

#include <algorithm>

#include "height_field.hpp"
#include "kiln/heightmap.hpp"

namespace kiln {
namespace detail {
namespace {

/// On the two triangles of a cell with those heights at its corners, in rows.
float between(const std::array<float, 4>& corners, const glm::vec2& share) {
    return share.x >= share.y ? corners[0] + share.x * (corners[1] - corners[0]) + share.y * (corners[3] - corners[1])
                              : corners[0] + share.y * (corners[2] - corners[0]) + share.x * (corners[3] - corners[2]);
}

std::array<float, 4> corners_of(const Relief& relief, glm::uvec2 first, glm::uvec2 last) {
    const auto at = [&relief](std::uint32_t x, std::uint32_t z) { return static_cast<float>(relief.at({x, z})); };
    return {at(first.x, first.y), at(last.x, first.y), at(first.x, last.y), at(last.x, last.y)};
}

/// How far the vertices of the chunk's children are from its own triangles.
float deviation(const Relief& relief, ChunkId id) {
    const std::uint32_t half = 1U << (id.tier - 1);
    float most = 0.0F;
    for (std::uint32_t cell = 0; cell < chunk_cells * chunk_cells; ++cell) {
        const glm::uvec2 vertex(cell % chunk_cells, cell / chunk_cells);
        const glm::uvec2 first = relief.sample(id, vertex);
        const glm::uvec2 last = relief.sample(id, vertex + 1U);
        if (first.x == last.x || first.y == last.y) {
            continue;
        }
        const std::array<float, 4> corners = corners_of(relief, first, last);
        const glm::uvec2 middle = glm::min(first + half, last);
        for (const glm::uvec2 sample :
             {middle, {first.x, middle.y}, {middle.x, first.y}, {last.x, middle.y}, {middle.x, last.y}}) {
            const float drawn = between(corners, glm::vec2(sample - first) / glm::vec2(last - first));
            most = std::max(most, std::abs(drawn - static_cast<float>(relief.at(sample))));
        }
    }
    return most;
}

void survey(Relief& relief, ChunkId id, const Region& changed) {
    if (!relief.touches(id, changed, 0)) {
        return;
    }
    Relief::Chunk chunk{.least = UINT16_MAX};
    relief.each_child(id, [&](ChunkId child) {
        survey(relief, child, changed);
        const Relief::Chunk& part = relief.chunks[relief.number(child)];
        chunk = {std::min(chunk.least, part.least), std::max(chunk.most, part.most), std::max(chunk.error, part.error)};
    });
    if (id.tier > 0) {
        chunk.error += deviation(relief, id);
    }
    const glm::uvec2 first = relief.sample(id, glm::uvec2(0));
    const glm::uvec2 last = relief.sample(id, glm::uvec2(chunk_cells));
    for (std::uint32_t row = first.y; id.tier == 0 && row <= last.y; ++row) {
        for (std::uint32_t column = first.x; column <= last.x; ++column) {
            chunk.least = std::min(chunk.least, relief.at({column, row}));
            chunk.most = std::max(chunk.most, relief.at({column, row}));
        }
    }
    relief.chunks[relief.number(id)] = chunk;
}

/// Its samples and values are set.
std::shared_ptr<Relief> completed(std::shared_ptr<Relief> relief) {
    if (const glm::uvec2 samples = glm::max(relief->samples, 2U); samples != relief->samples) {
        std::vector<std::uint16_t> doubled(std::size_t{samples.x} * samples.y);
        for (std::uint32_t index = 0; index < doubled.size(); ++index) {
            doubled[index] =
                relief->at(glm::min(glm::uvec2(index % samples.x, index / samples.x), relief->samples - 1U));
        }
        relief->values = relief->own = std::move(doubled);
        relief->samples = samples;
    }
    std::size_t total = 0;
    for (glm::uvec2 count = (relief->samples - 2U) / chunk_cells + 1U;; count = (count + 1U) / 2U) {
        relief->tiers.push_back({count, total});
        total += std::size_t{count.x} * count.y;
        if (count == glm::uvec2(1)) {
            break;
        }
    }
    relief->chunks.resize(total);
    survey(*relief, relief->root(), {0, 0, relief->samples.x, relief->samples.y});
    return relief;
}

/// In cells from the first sample, and within the terrain.
glm::vec2 grid_place(const Terrain& terrain, float x, float z) {
    const Box& bounds = terrain.bounds();
    const glm::vec2 share((x - bounds.min.x) / (bounds.max.x - bounds.min.x),
                          (z - bounds.min.z) / (bounds.max.z - bounds.min.z));
    // In this order a NaN becomes 0.
    return glm::vec2(std::min(std::max(0.0F, share.x), 1.0F), std::min(std::max(0.0F, share.y), 1.0F)) *
           glm::vec2(terrain.samples() - 1U);
}

tl::unexpected<Error> out_of_range(const char* cause) {
    return tl::unexpected(Error{ErrorCode::OutOfRange, "terrain", cause});
}

} // namespace

Box chunk_bounds(const Terrain& terrain, ChunkId id) {
    const Relief& relief = Relief::of(terrain);
    const Relief::Chunk& chunk = relief.chunks[relief.number(id)];
    const glm::uvec2 first = relief.sample(id, glm::uvec2(0));
    const glm::uvec2 last = relief.sample(id, glm::uvec2(chunk_cells));
    const glm::vec3 unit = terrain.bounds().size() / glm::vec3(relief.samples.x - 1, UINT16_MAX, relief.samples.y - 1);
    return {terrain.bounds().min + unit * glm::vec3(first.x, chunk.least, first.y),
            terrain.bounds().min + unit * glm::vec3(last.x, chunk.most, last.y)};
}

std::array<Triangle, 2> cell_triangles(const Terrain& terrain, glm::uvec2 cell) {
    const glm::vec3 first = terrain.position(cell);
    const glm::vec3 last = terrain.position(cell + 1U);
    return {
        {{first, last, terrain.position({cell.x + 1, cell.y})}, {first, terrain.position({cell.x, cell.y + 1}), last}}};
}

glm::uvec2 cell_at(const Terrain& terrain, const glm::vec3& place) {
    return glm::min(glm::uvec2(grid_place(terrain, place.x, place.z)), terrain.samples() - 2U);
}

} // namespace detail

using detail::Relief;

Result<Terrain> Terrain::open(const Blob& file, Trust trust) {
    return Heightmap::open(file, trust).map([&file](const Heightmap& map) {
        return Terrain(
            detail::completed(std::make_shared<Relief>(Relief{{map.width(), map.height()}, map.values(), file})));
    });
}

Result<Terrain> Terrain::create(glm::uvec2 samples, std::vector<std::uint16_t> values) {
    if (values.empty() || values.size() != std::size_t{samples.x} * samples.y) {
        return detail::out_of_range("it needs one value for each sample, and one sample at least");
    }
    auto relief = std::make_shared<Relief>(Relief{.samples = samples, .own = std::move(values)});
    relief->values = relief->own;
    return Terrain(detail::completed(std::move(relief)));
}

Terrain Terrain::placed(const Box& bounds) const {
    Terrain copy = *this;
    copy.bounds_ = bounds;
    return copy;
}

glm::uvec2 Terrain::samples() const {
    return relief_->samples;
}

std::span<const std::uint16_t> Terrain::values() const {
    return relief_->values;
}

glm::vec3 Terrain::position(glm::uvec2 sample) const {
    const glm::vec3 unit = bounds_.size() / glm::vec3(relief_->samples.x - 1, UINT16_MAX, relief_->samples.y - 1);
    return bounds_.min + unit * glm::vec3(sample.x, relief_->at(sample), sample.y);
}

Result<void> Terrain::set_heights(const Region& region, std::span<const std::uint16_t> values) {
    if (std::uint64_t{region.x} + region.width > samples().x || std::uint64_t{region.y} + region.height > samples().y ||
        values.size() != std::size_t{region.width} * region.height) {
        return detail::out_of_range("the region must be inside it, with one value for each sample");
    }
    const std::shared_ptr<const Relief> before = relief_;
    if (relief_.use_count() > 2 || relief_->own.empty()) {
        relief_ = std::make_shared<Relief>(Relief{.samples = before->samples,
                                                  .own = {before->values.begin(), before->values.end()},
                                                  .tiers = before->tiers,
                                                  .chunks = before->chunks});
        relief_->values = relief_->own;
    }
    for (std::size_t row = 0; row < region.height; ++row) {
        std::copy_n(values.data() + row * region.width, region.width,
                    relief_->own.data() + (region.y + row) * samples().x + region.x);
    }
    detail::survey(*relief_, relief_->root(), region);
    return {};
}

float Terrain::height(float x, float z) const {
    const glm::uvec2 cell = detail::cell_at(*this, {x, 0.0F, z});
    const float value = detail::between(detail::corners_of(*relief_, cell, cell + 1U),
                                        detail::grid_place(*this, x, z) - glm::vec2(cell));
    return bounds_.min.y + bounds_.size().y / UINT16_MAX * value;
}

glm::vec3 Terrain::normal(float x, float z) const {
    const glm::uvec2 cell = detail::cell_at(*this, {x, 0.0F, z});
    const glm::vec2 share = detail::grid_place(*this, x, z) - glm::vec2(cell);
    return detail::normal_against(detail::cell_triangles(*this, cell)[share.x >= share.y ? 0 : 1], {0.0F, -1.0F, 0.0F});
}

std::optional<Hit> Terrain::raycast(const Ray& ray) const {
    std::optional<Hit> hit;
    detail::Probe probe{ray.origin, ray.direction, {}, std::min(ray.length, Ray().length)};
    if (detail::is_finite(ray.origin) && detail::is_finite(ray.direction)) {
        detail::each_triangle_near(*this, probe, [&](const detail::Triangle& triangle) {
            if (const auto along = detail::cross_triangle(ray.origin, ray.direction, probe.most, triangle)) {
                probe.most = *along;
                hit = {{}, *along, ray.at(*along), detail::normal_against(triangle, ray.direction)};
            }
        });
    }
    return hit;
}

std::size_t Terrain::size_bytes() const {
    return relief_->values.size_bytes() + std::span(relief_->chunks).size_bytes();
}

} // namespace kiln
