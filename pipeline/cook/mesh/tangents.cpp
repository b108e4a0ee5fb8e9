// MikkTSpace tangents. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008.

#include "cook/mesh/tangents.hpp"

#include <algorithm>
#include <span>

#include "cook/mesh/directions.hpp"
#include "cook/mesh/distinct.hpp"

namespace kiln::pipeline {
namespace {

/// Corners share a tangent if all of this is equal.
struct Corner {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
    /// 1, or -1 where the triangle's UVs are mirrored, or 0 where they have no area.
    float side = 0.0F;
};

glm::vec3 flattened(const glm::vec3& vector, const glm::vec3& normal) {
    return unit_or_zero(vector - normal * glm::dot(normal, vector));
}

glm::vec3 any_across(const glm::vec3& normal) {
    return flattened(std::abs(normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0), normal);
}

/// Sets the side of the triangle's corners, and returns the direction in which u grows across it.
glm::vec3 orient(std::span<Corner> triangle) {
    const glm::vec2 first = triangle[1].uv - triangle[0].uv;
    const glm::vec2 second = triangle[2].uv - triangle[0].uv;
    const float area = first.x * second.y - first.y * second.x;
    const float side = std::isnormal(area) ? std::copysign(1.0F, area) : 0.0F;
    for (Corner& corner : triangle) {
        corner.side = side;
    }
    return side * unit_or_zero(second.y * (triangle[1].position - triangle[0].position) -
                               first.y * (triangle[2].position - triangle[0].position));
}

/// A corner whose triangle has no UV area takes the side of another at the same vertex, and so its tangent.
void adopt_sides(std::vector<Corner>& corners) {
    if (std::none_of(corners.begin(), corners.end(), [](const Corner& corner) { return corner.side == 0.0F; })) {
        return;
    }
    std::vector<Corner> vertices = corners;
    std::for_each(vertices.begin(), vertices.end(), [](Corner& vertex) { vertex.side = 0.0F; });
    const Distinct distinct = number_distinct(vertices);
    std::vector<float> sides(distinct.count, 1.0F);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        float& side = sides[distinct.numbers[corner]];
        side = corners[corner].side == 0.0F ? side : corners[corner].side;
    }
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        float& side = corners[corner].side;
        side = side == 0.0F ? sides[distinct.numbers[corner]] : side;
    }
}

TangentSpace space_of(std::uint32_t slot, const TangentSpaces& spaces) {
    const auto found = spaces.find(slot);
    return found == spaces.end() ? TangentSpace() : found->second;
}

/// Returns a tangent for each of the triangles' corners.
CornerValues<glm::vec4> make_tangents(const SourceMesh& mesh, const Triangles& triangles, const TangentSpaces& spaces) {
    std::vector<Corner> corners;
    corners.reserve(triangles.corners.size());
    for (std::size_t triangle = 0; triangle < triangles.slots.size(); ++triangle) {
        const auto [uv_set, turn] = space_of(triangles.slots[triangle], spaces);
        for (const std::uint32_t corner : std::span(triangles.corners).subspan(3 * triangle, 3)) {
            const glm::vec2 uv = mesh.uvs[uv_set].at(corner, {});
            corners.push_back({glm::vec3(mesh.positions[mesh.corners[corner]]) + 0.0F,
                               mesh.normals.at(corner, {}) + 0.0F,
                               glm::vec2(turn[0] * uv.x + turn[1] * uv.y, turn[2] * uv.x + turn[3] * uv.y) + 0.0F});
        }
    }
    std::vector<glm::vec3> along_u;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        along_u.push_back(orient(std::span(corners).subspan(first, 3)));
    }
    adopt_sides(corners);

    Distinct groups = number_distinct(corners);
    std::vector<glm::vec3> sums(groups.count, glm::vec3(0.0F));
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const Corner& corner = corners[index];
        const auto edge = [&](std::size_t step) {
            return flattened(corners[index / 3 * 3 + (index + step) % 3].position - corner.position, corner.normal);
        };
        sums[groups.numbers[index]] += flattened(along_u[index / 3], corner.normal) * angle_between(edge(1), edge(2));
    }
    CornerValues<glm::vec4> tangents;
    for (const std::uint32_t first : groups.firsts()) {
        const glm::vec3 direction = unit_or_zero(sums[groups.numbers[first]]);
        tangents.values.emplace_back(direction == glm::vec3(0.0F) ? any_across(corners[first].normal) : direction,
                                     corners[first].side);
    }
    tangents.indices = std::move(groups.numbers);
    return tangents;
}

} // namespace

void complete_tangents(SourceMesh& mesh, const Triangles& triangles, const TangentSpaces& spaces) {
    CornerValues<glm::vec4>& tangents = mesh.tangents;
    for (glm::vec4& tangent : tangents.values) {
        tangent = {unit_or_zero(glm::vec3(tangent)), tangent.w < 0.0F ? -1.0F : 1.0F};
    }
    tangents.indices.resize(mesh.corners.size(), no_index);
    for (std::size_t index = 0; !tangents.values.empty() && index < triangles.corners.size(); ++index) {
        if (space_of(triangles.slots[index / 3], spaces).is_turned()) {
            tangents.indices[triangles.corners[index]] = no_index;
        }
    }
    const auto is_missing = [&](std::uint32_t corner) { return glm::vec3(tangents.at(corner, {})) == glm::vec3(0.0F); };
    if (std::none_of(triangles.corners.begin(), triangles.corners.end(), is_missing)) {
        return;
    }
    const CornerValues<glm::vec4> made = make_tangents(mesh, triangles, spaces);
    const auto first_made = static_cast<std::uint32_t>(tangents.values.size());
    tangents.values.insert(tangents.values.end(), made.values.begin(), made.values.end());
    for (std::size_t index = 0; index < triangles.corners.size(); ++index) {
        if (is_missing(triangles.corners[index])) {
            tangents.indices[triangles.corners[index]] = first_made + made.indices[index];
        }
    }
}

} // namespace kiln::pipeline
