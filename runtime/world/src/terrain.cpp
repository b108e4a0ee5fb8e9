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

std::array<float, 4> corners_of(const HeightField& field, glm::uvec2 first, glm::uvec2 last) {
    const auto at = [&field](std::uint32_t x, std::uint32_t z) { return static_cast<float>(field.at({x, z})); };
    return {at(first.x, first.y), at(last.x, first.y), at(first.x, last.y), at(last.x, last.y)};
}

/// How far the vertices of the chunk's children are from its own triangles.
float deviation(const HeightField& field, ChunkId id) {
    const std::uint32_t half = 1U << (id.tier - 1);
    float most = 0.0F;
    for (std::uint32_t cell = 0; cell < chunk_cells * chunk_cells; ++cell) {
        const glm::uvec2 vertex(cell % chunk_cells, cell / chunk_cells);
        const glm::uvec2 first = field.sample(id, vertex);
        const glm::uvec2 last = field.sample(id, vertex + 1U);
        if (first.x == last.x || first.y == last.y) {
            continue;
        }
        const std::array<float, 4> corners = corners_of(field, first, last);
        const glm::uvec2 middle = glm::min(first + half, last);
        for (const glm::uvec2 sample :
             {middle, {first.x, middle.y}, {middle.x, first.y}, {last.x, middle.y}, {middle.x, last.y}}) {
            const float drawn = between(corners, glm::vec2(sample - first) / glm::vec2(last - first));
            most = std::max(most, std::abs(drawn - static_cast<float>(field.at(sample))));
        }
    }
    return most;
}

void survey(HeightField& field, ChunkId id, const Region& changed) {
    if (!field.touches(id, changed, 0)) {
        return;
    }
    HeightField::Chunk chunk{.least = UINT16_MAX};
    field.each_child(id, [&](ChunkId child) {
        survey(field, child, changed);
        const HeightField::Chunk& part = field.chunks[field.number(child)];
        chunk = {std::min(chunk.least, part.least), std::max(chunk.most, part.most), std::max(chunk.error, part.error)};
    });
    if (id.tier > 0) {
        chunk.error += deviation(field, id);
    }
    const glm::uvec2 first = field.sample(id, glm::uvec2(0));
    const glm::uvec2 last = field.sample(id, glm::uvec2(chunk_cells));
    for (std::uint32_t row = first.y; id.tier == 0 && row <= last.y; ++row) {
        for (std::uint32_t column = first.x; column <= last.x; ++column) {
            chunk.least = std::min(chunk.least, field.at({column, row}));
            chunk.most = std::max(chunk.most, field.at({column, row}));
        }
    }
    field.chunks[field.number(id)] = chunk;
}

/// Its samples and values are set.
std::shared_ptr<HeightField> completed(std::shared_ptr<HeightField> field) {
    if (const glm::uvec2 samples = glm::max(field->samples, 2U); samples != field->samples) {
        std::vector<std::uint16_t> doubled(std::size_t{samples.x} * samples.y);
        for (std::uint32_t index = 0; index < doubled.size(); ++index) {
            doubled[index] = field->at(glm::min(glm::uvec2(index % samples.x, index / samples.x), field->samples - 1U));
        }
        field->values = field->own = std::move(doubled);
        field->samples = samples;
    }
    std::size_t total = 0;
    for (glm::uvec2 count = (field->samples - 2U) / chunk_cells + 1U;; count = (count + 1U) / 2U) {
        field->tiers.push_back({count, total});
        total += std::size_t{count.x} * count.y;
        if (count == glm::uvec2(1)) {
            break;
        }
    }
    field->chunks.resize(total);
    survey(*field, field->root(), {0, 0, field->samples.x, field->samples.y});
    return field;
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
    const HeightField& field = HeightField::of(terrain);
    const HeightField::Chunk& chunk = field.chunks[field.number(id)];
    const glm::uvec2 first = field.sample(id, glm::uvec2(0));
    const glm::uvec2 last = field.sample(id, glm::uvec2(chunk_cells));
    const glm::vec3 unit = terrain.bounds().size() / glm::vec3(field.samples.x - 1, UINT16_MAX, field.samples.y - 1);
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

using detail::HeightField;

Result<Terrain> Terrain::open(const Blob& file, Trust trust) {
    return Heightmap::open(file, trust).map([&file](const Heightmap& map) {
        return Terrain(detail::completed(
            std::make_shared<HeightField>(HeightField{{map.width(), map.height()}, map.values(), file})));
    });
}

Result<Terrain> Terrain::create(glm::uvec2 samples, std::vector<std::uint16_t> values) {
    if (values.empty() || values.size() != std::size_t{samples.x} * samples.y) {
        return detail::out_of_range("it needs one value for each sample, and one sample at least");
    }
    auto field = std::make_shared<HeightField>(HeightField{.samples = samples, .own = std::move(values)});
    field->values = field->own;
    return Terrain(detail::completed(std::move(field)));
}

Terrain Terrain::placed(const Box& bounds) const {
    Terrain copy = *this;
    copy.bounds_ = bounds;
    return copy;
}

glm::uvec2 Terrain::samples() const {
    return field_->samples;
}

std::span<const std::uint16_t> Terrain::values() const {
    return field_->values;
}

glm::vec3 Terrain::position(glm::uvec2 sample) const {
    const glm::vec3 unit = bounds_.size() / glm::vec3(field_->samples.x - 1, UINT16_MAX, field_->samples.y - 1);
    return bounds_.min + unit * glm::vec3(sample.x, field_->at(sample), sample.y);
}

Result<void> Terrain::set_heights(const Region& region, std::span<const std::uint16_t> values) {
    if (std::uint64_t{region.x} + region.width > samples().x || std::uint64_t{region.y} + region.height > samples().y ||
        values.size() != std::size_t{region.width} * region.height) {
        return detail::out_of_range("the region must be inside it, with one value for each sample");
    }
    const std::shared_ptr<const HeightField> before = field_;
    if (field_.use_count() > 2 || field_->own.empty()) {
        field_ = std::make_shared<HeightField>(HeightField{.samples = before->samples,
                                                           .own = {before->values.begin(), before->values.end()},
                                                           .tiers = before->tiers,
                                                           .chunks = before->chunks});
        field_->values = field_->own;
    }
    for (std::size_t row = 0; row < region.height; ++row) {
        std::copy_n(values.data() + row * region.width, region.width,
                    field_->own.data() + (region.y + row) * samples().x + region.x);
    }
    detail::survey(*field_, field_->root(), region);
    return {};
}

float Terrain::height(float x, float z) const {
    const glm::uvec2 cell = detail::cell_at(*this, {x, 0.0F, z});
    const float value = detail::between(detail::corners_of(*field_, cell, cell + 1U),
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
    return field_->values.size_bytes() + std::span(field_->chunks).size_bytes();
}

} // namespace kiln
