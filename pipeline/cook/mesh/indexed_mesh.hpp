#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "source/source_mesh.hpp"

namespace kiln::pipeline {

inline constexpr std::size_t max_influences = 8;
inline constexpr int whole_weight = 65535;

/// A vertex's joints, heaviest first. The weights add up to `whole_weight`; unused places are zero.
struct VertexSkin {
    std::array<std::uint16_t, max_influences> joints{};
    std::array<std::uint16_t, max_influences> weights{};
    /// From 0 for linear skinning to `whole_weight` for dual quaternions.
    std::uint32_t dual_quaternion = 0;
};

/// What one morph target adds to a vertex.
struct VertexDelta {
    std::uint32_t target = 0;
    glm::vec3 move{0.0F};
    glm::vec3 normal{0.0F};
};

/// The distinct lists of deltas that a mesh's vertices have. Each list is a *row*, sorted by target.
struct MorphTable {
    std::uint32_t target_count = 0;
    std::vector<std::uint32_t> starts = {0};
    std::vector<VertexDelta> deltas;
    /// For each row, a number that it shares with the rows that move a vertex alike.
    std::vector<std::uint32_t> motions;

    [[nodiscard]] std::span<const VertexDelta> row(std::size_t number) const {
        return std::span(deltas).subspan(starts[number], starts[number + 1] - starts[number]);
    }
};

/// Triangles over distinct vertices. A list of vertex attributes is empty if the mesh lacks that attribute.
struct IndexedMesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> tangents;
    /// From the top left.
    std::array<std::vector<glm::vec2>, uv_set_count> uvs;
    std::vector<glm::vec4> colors;
    std::vector<VertexSkin> skins;
    /// Rows of `morph_table`.
    std::vector<std::uint32_t> morphs;
    /// A vertex belongs to one material slot, which is how a simplified triangle still knows its own.
    std::vector<std::uint32_t> slots;

    std::vector<std::uint32_t> indices;

    /// Slots and joints are numbered without gaps. These give the source's number for each.
    std::vector<std::uint32_t> source_slots;
    std::vector<std::uint32_t> source_joints;
    MorphTable morph_table;

    [[nodiscard]] std::span<const VertexDelta> deltas_of(std::size_t vertex) const {
        return morphs.empty() ? std::span<const VertexDelta>() : morph_table.row(morphs[vertex]);
    }
    /// Returns a number that is equal for vertices which the morph targets move alike.
    [[nodiscard]] std::uint32_t motion_of(std::size_t vertex) const {
        return morphs.empty() ? 0 : morph_table.motions[morphs[vertex]];
    }

    /// Calls `visit` with each list of vertex attributes that the mesh has.
    template <class Visit>
    void each_attribute(Visit visit) {
        const auto visit_all = [&visit](auto&... lists) { ((lists.empty() ? void() : visit(lists)), ...); };
        visit_all(positions, normals, tangents, uvs[0], uvs[1], colors, skins, morphs, slots);
    }
};

/// One LOD over an IndexedMesh's vertices.
struct Lod {
    std::vector<std::uint32_t> indices;
    /// A bound on the distance from the full surface, in the mesh's own space.
    float error = 0.0F;

    [[nodiscard]] std::size_t triangle_count() const { return indices.size() / 3; }
};

[[nodiscard]] inline Box bounds_of(std::span<const glm::vec3> points) {
    Box box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    return box;
}

[[nodiscard]] inline int longest_axis(const Box& box) {
    const glm::vec3 size = box.size();
    return size.x >= glm::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

[[nodiscard]] inline float longest_side(const Box& box) {
    return glm::max(box.size().x, glm::max(box.size().y, box.size().z));
}

} // namespace kiln::pipeline
