#pragma once

// A large mesh in pieces, which fit a CPU's cache and can be worked on side by side.

#include <span>
#include <vector>

#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

using Indices = std::vector<std::uint32_t>;

/// How many patches so many triangles are worth: one, unless they are a great many.
[[nodiscard]] std::size_t patch_count(std::size_t triangles);

/// The triangles in up to `count` groups of neighbours, of about one size, each in the order that they had. None is
/// empty. The cuts through a mesh lie elsewhere than those through one of half its triangles.
[[nodiscard]] std::vector<Indices> split_by_place(std::span<const glm::vec3> positions,
                                                  std::span<const std::uint32_t> indices, std::size_t count);

/// Triangles over just the vertices that they use.
struct Patch {
    explicit Patch(std::span<const std::uint32_t> mesh_indices);

    /// Turns indices of the patch into those of the mesh.
    void to_mesh(Indices& own) const;

    Indices indices;
    /// The mesh's number for each.
    Indices vertices;
};

[[nodiscard]] Indices joined(const std::vector<Indices>& pieces);

} // namespace kiln::pipeline
