#pragma once

#include <map>
#include <span>

#include "cook/mesh/distinct.hpp"
#include "cook/mesh/indexed_mesh.hpp"

namespace kiln::pipeline {

/// What may happen at the borders between UV islands. Those between materials always stay.
enum class Seams {
    /// The texture stays true, but a mesh of many islands soon gets no coarser.
    Kept,
    /// Triangles may come to span islands, so a SeamMender must follow.
    Crossed,
};

/// Numbers alike the vertices that have one position and slot and, where seams are kept, the same UVs. `places` numbers
/// the positions.
[[nodiscard]] Distinct number_twins(const IndexedMesh& mesh, const Distinct& places, Seams seams);

/// Returns the triangles without those that repeat an earlier one: with its places in the same order, its material and
/// its heaviest joints.
[[nodiscard]] std::vector<std::uint32_t> without_repeats(const IndexedMesh& mesh, const Distinct& places,
                                                         const std::vector<std::uint32_t>& indices);

/// Puts each triangle on one UV island, since one that spans two would show all of the atlas between them. Where a
/// corner's position is not on that island, the mesh gets a new vertex.
class SeamMender {
public:
    SeamMender(IndexedMesh& mesh, const Distinct& places);

    void mend(std::span<std::uint32_t> indices);

private:
    [[nodiscard]] std::uint32_t find(std::uint32_t place, std::uint32_t island) const;
    [[nodiscard]] std::uint32_t leading_corner(std::span<const std::uint32_t> corners) const;
    std::uint32_t on_island_of(std::uint32_t leader, std::uint32_t vertex);

    IndexedMesh& mesh_;
    std::vector<std::uint32_t> islands_;
    Distinct places_;
    /// Each place's first vertex.
    std::vector<std::uint32_t> firsts_;
    /// By place and island: the first vertices of other islands than that one's, and the new vertices.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> others_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> made_;
};

} // namespace kiln::pipeline
