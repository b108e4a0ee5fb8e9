#include "terrain_chunks.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace kiln::detail {
namespace {

constexpr std::uint32_t chunk_side = chunk_cells + 1;
/// Towards less x, more x, less z and more z. The first and the third wrap round, to a chunk that no terrain has.
constexpr std::array<glm::uvec2, 4> sides = {{{UINT32_MAX, 0}, {1, 0}, {0, UINT32_MAX}, {0, 1}}};

ChunkId parent_of(ChunkId id) {
    return {id.tier + 1, id.place / 2U};
}

/// By the finest samples around it, so that a vertex is lit alike in every tier.
glm::vec3 smooth_normal(const Terrain& terrain, glm::uvec2 sample) {
    const glm::uvec2 before = glm::max(sample, 1U) - 1U;
    const glm::uvec2 after = glm::min(sample + 1U, terrain.samples() - 1U);
    return glm::normalize(
        glm::cross(glm::dvec3(terrain.position({sample.x, after.y}) - terrain.position({sample.x, before.y})),
                   glm::dvec3(terrain.position({after.x, sample.y}) - terrain.position({before.x, sample.y}))));
}

void write_vertices(const Terrain& terrain, ChunkId id, DynamicMesh& mesh) {
    const std::span<glm::vec3> positions = mesh.edit_positions();
    const std::span<glm::vec3> normals = mesh.edit_normals();
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        const glm::uvec2 sample = HeightField::of(terrain).sample(id, {vertex % chunk_side, vertex / chunk_side});
        positions[vertex] = terrain.position(sample);
        normals[vertex] = smooth_normal(terrain, sample);
    }
}

glm::uvec2 stitched(glm::uvec2 vertex, std::uint32_t seams) {
    const std::uint32_t on = seams & ((vertex.x == 0 ? 1U : 0U) | (vertex.x == chunk_cells ? 2U : 0U) |
                                      (vertex.y == 0 ? 4U : 0U) | (vertex.y == chunk_cells ? 8U : 0U));
    return {(on & 12U) != 0 ? vertex.x & ~1U : vertex.x, (on & 3U) != 0 ? vertex.y & ~1U : vertex.y};
}

} // namespace

TerrainChunks::TerrainChunks(Scene& scene, const Terrain& terrain, std::shared_ptr<const Surface> surface)
    : surface_(std::move(surface)), group_(scene.add_group()), notes_(HeightField::of(terrain).chunks.size()) {}

void TerrainChunks::split(const HeightField& field, ChunkId id) {
    if (id.tier > field.root().tier || std::exchange(notes_[field.number(id)].split, round_) == round_) {
        return;
    }
    split(field, parent_of(id));
    for (const glm::uvec2 side : sides) {
        if (const ChunkId neighbour{id.tier, id.place + side}; field.has(neighbour)) {
            split(field, parent_of(neighbour));
        }
    }
}

void TerrainChunks::refine(const Terrain& terrain, const View& view, const SceneSettings& settings, ChunkId id) {
    const HeightField& field = HeightField::of(terrain);
    const Box bounds = chunk_bounds(terrain, id);
    const float distance = glm::distance(view.eye, glm::clamp(view.eye, bounds.min, bounds.max));
    const bool was_split = notes_[field.number(id)].split + 1 >= round_;
    const float allowed = settings.pixel_error * (view.pixel_size + view.pixel_growth * distance) *
                          (was_split ? 1 - settings.hysteresis : 1.0F);
    if (id.tier > 0 && field.chunks[field.number(id)].error * terrain.bounds().size().y / UINT16_MAX > allowed) {
        split(field, id);
        field.each_child(id, [&](ChunkId child) { refine(terrain, view, settings, child); });
    }
}

void TerrainChunks::gather(const HeightField& field, ChunkId id) {
    if (notes_[field.number(id)].split == round_) {
        field.each_child(id, [&](ChunkId child) { gather(field, child); });
    } else {
        chosen_.push_back(id);
    }
}

void TerrainChunks::choose(Scene& scene, const Terrain& terrain, const View& view) {
    const HeightField& field = HeightField::of(terrain);
    ++round_;
    refine(terrain, view, scene.settings(), field.root());
    chosen_.clear();
    gather(field, field.root());
    for (const Slot& slot : slots_) {
        if (slot.round + 2 == round_) {
            scene.set_visible(slot.instance, false);
        }
    }
}

std::uint32_t TerrainChunks::seams_of(const HeightField& field, ChunkId id) const {
    std::uint32_t seams = 0;
    for (std::uint32_t side = 0; side < sides.size(); ++side) {
        const ChunkId neighbour{id.tier, id.place + sides[side]};
        seams |= field.has(neighbour) && notes_[field.number(parent_of(neighbour))].split != round_ ? 1U << side : 0U;
    }
    return seams;
}

std::uint32_t TerrainChunks::free_slot(Scene& scene, const HeightField& field) {
    // A chunk takes 50 KB. Past this many, the one that was seen longest ago goes at once.
    constexpr std::size_t plenty = 512;
    constexpr std::uint64_t patience = 600;
    const auto oldest = exhausted_ == round_
                            ? slots_.end()
                            : std::min_element(slots_.begin(), slots_.end(), [](const Slot& left, const Slot& right) {
                                  return left.round < right.round;
                              });
    if (oldest != slots_.end() && oldest->round + (slots_.size() < plenty ? patience : 1) < round_) {
        oldest->has_vertices = false;
        return std::exchange(notes_[field.number(oldest->chunk)].slot, none);
    }
    exhausted_ = slots_.size() < plenty ? exhausted_ : round_;
    const DynamicMesh mesh =
        *DynamicMesh::create({.vertices = chunk_side * chunk_side, .indices = 6 * chunk_cells * chunk_cells});
    slots_.push_back({mesh, scene.add(mesh, {surface_})});
    std::ignore = scene.set_parent(slots_.back().instance, group_);
    return static_cast<std::uint32_t>(slots_.size() - 1);
}

void TerrainChunks::write_indices(const HeightField& field, Slot& slot) {
    indices_.clear();
    const auto add = [&](std::array<glm::uvec2, 3> corners) {
        std::array<glm::ivec2, 3> samples{};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            corners[corner] = stitched(corners[corner], slot.seams);
            samples[corner] = field.sample(slot.chunk, corners[corner]);
        }
        for (std::size_t corner = 0;
             corner < 3 && samples[0] != samples[1] && samples[1] != samples[2] && samples[2] != samples[0]; ++corner) {
            indices_.push_back(corners[corner].y * chunk_side + corners[corner].x);
        }
    };
    for (std::uint32_t cell = 0; cell < chunk_cells * chunk_cells; ++cell) {
        const glm::uvec2 first(cell % chunk_cells, cell / chunk_cells);
        add({first, first + 1U, {first.x + 1, first.y}});
        add({first, {first.x, first.y + 1}, first + 1U});
    }
    std::ignore = slot.mesh.set_indices(indices_);
    std::ignore = slot.mesh.set_range(0, {0, static_cast<std::uint32_t>(indices_.size())});
}

InstanceId TerrainChunks::instance(Scene& scene, const Terrain& terrain, ChunkId id) {
    const HeightField& field = HeightField::of(terrain);
    Note& note = notes_[field.number(id)];
    if (note.slot == none) {
        note.slot = free_slot(scene, field);
        slots_[note.slot].chunk = id;
        slots_[note.slot].seams = none;
    }
    Slot& slot = slots_[note.slot];
    if (!std::exchange(slot.has_vertices, true)) {
        write_vertices(terrain, id, slot.mesh);
    }
    if (const std::uint32_t seams = seams_of(field, id); std::exchange(slot.seams, seams) != seams) {
        write_indices(field, slot);
    }
    slot.round = round_;
    if (!scene.is_visible(slot.instance)) {
        scene.set_visible(slot.instance, true);
    }
    return slot.instance;
}

void TerrainChunks::forget(const Terrain& terrain, const Region& changed) {
    for (Slot& slot : slots_) {
        // A normal reaches one sample further.
        slot.has_vertices = slot.has_vertices && !HeightField::of(terrain).touches(slot.chunk, changed, 1);
    }
}

} // namespace kiln::detail
