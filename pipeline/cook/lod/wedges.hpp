#pragma once

#include <map>
#include <span>

#include "cook/mesh/distinct.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {

/// A triangle's corner while a mesh is simplified. A *place* is a position with its skin weights. A *wedge* is one of
/// the mesh's vertices, and gives the corner its other attributes. It is *foreign* if it is from another place, and
/// then the corner needs a new vertex.
struct Corner {
    std::uint32_t place = 0;
    std::uint32_t wedge = 0;

    auto operator<=>(const Corner&) const = default;
};

/// What a point of the surface looks like.
struct Appearance {
    glm::vec3 normal{0.0F};
    std::uint32_t slot = 0;
    glm::vec2 uv{0.0F};
    glm::vec4 color{0.0F};
};

/// The places and wedges of those of a mesh's vertices that some triangles use.
class Wedges {
public:
    Wedges(const IndexedMesh& mesh, std::span<const std::uint32_t> indices);

    [[nodiscard]] std::size_t place_count() const { return starts_.size() - 1; }
    /// The corners of the constructor's triangles.
    [[nodiscard]] std::vector<Corner> corners() const;
    /// Returns one of the mesh's vertices that is at a place.
    [[nodiscard]] std::uint32_t vertex_at(std::uint32_t place) const {
        return patch_.vertices[natives_[starts_[place]]];
    }
    [[nodiscard]] bool is_foreign(const Corner& corner) const { return places_.numbers[corner.wedge] != corner.place; }
    [[nodiscard]] const Appearance& appearance(std::uint32_t wedge) const { return appearances_[wedge]; }
    /// Returns a place's own wedges, or the first of very many.
    [[nodiscard]] std::span<const std::uint32_t> natives(std::uint32_t place) const;
    /// Returns whether two wedges are at one place and differ in neither material nor UVs.
    [[nodiscard]] bool are_twins(std::uint32_t one, std::uint32_t other) const { return twins_[one] == twins_[other]; }

    /// Returns the wedge that a corner gets when it moves to a place. `followed` has the wedges at the two ends of the
    /// collapsed edge, in each triangle that has that edge. A triangle stays on its UV island and its material.
    [[nodiscard]] std::uint32_t moved(std::uint32_t wedge, std::uint32_t place,
                                      std::span<const std::array<std::uint32_t, 2>> followed) const;

    /// Returns how many vertices `to_indices` would add for these corners.
    [[nodiscard]] std::size_t new_vertex_count(std::vector<Corner> corners) const;
    /// Returns the corners as indices. It adds a vertex for each foreign corner that no earlier call has had.
    [[nodiscard]] Indices to_indices(std::span<const Corner> corners, IndexedMesh& mesh);

private:
    /// Its vertices are the wedges.
    Patch patch_;
    // For each wedge:
    Distinct places_;
    std::vector<Appearance> appearances_;
    std::vector<std::uint32_t> twins_;
    std::vector<std::uint32_t> islands_;
    /// The wedges, sorted by place, and where those of each place start.
    std::vector<std::uint32_t> natives_;
    std::vector<std::uint32_t> starts_;
    std::map<Corner, std::uint32_t> added_;
};

[[nodiscard]] Appearance appearance_of(const IndexedMesh& mesh, std::uint32_t vertex);

/// Interpolates across a triangle. `u` and `v` are the weights of its second and third corner.
[[nodiscard]] inline Appearance interpolate(const Appearance& a, const Appearance& b, const Appearance& c, float u,
                                            float v) {
    const float w = 1.0F - u - v;
    const glm::vec3 normal = w * a.normal + u * b.normal + v * c.normal;
    return {normal * (1.0F / std::sqrt(glm::dot(normal, normal) + 1e-12F)), a.slot, w * a.uv + u * b.uv + v * c.uv,
            w * a.color + u * b.color + v * c.color};
}

} // namespace kiln::pipeline
