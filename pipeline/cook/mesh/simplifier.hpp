#pragma once

#include <span>
#include <vector>

#include "cook/mesh/seams.hpp"

namespace kiln::pipeline {

/// Whether small pieces that touch nothing may go whole. That can leave a hole, as where a window's pane was.
enum class Pieces { Kept, Dropped };

/// Takes triangles out of a mesh by joining its vertices; it makes no new ones, and opens no cracks. It weighs normals,
/// UVs, colours and skin weights.
class Simplifier {
public:
    explicit Simplifier(const IndexedMesh& mesh);

    /// Aims at `triangles`, and stops short of that rather than err by more than `max_error` in the mesh's space.
    /// The error that it returns is its own estimate, against `indices`.
    [[nodiscard]] Lod simplify(std::span<const std::uint32_t> indices, std::size_t triangles, float max_error,
                               Seams seams, Pieces pieces) const;

    [[nodiscard]] bool has_seams() const { return twins_[0].count != twins_[1].count; }

private:
    const IndexedMesh& mesh_;
    float size_;
    /// For each value of Seams, which vertices may stand in for one another.
    std::array<Distinct, 2> twins_;
    /// For each vertex, as many as there are weights.
    std::vector<float> attributes_;
    std::vector<float> weights_;
};

} // namespace kiln::pipeline
