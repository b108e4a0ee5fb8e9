#pragma once

#include <span>
#include <vector>

#include "cook/lod/patch_simplifier.hpp"

namespace kiln::pipeline {

/// Takes triangles out of a mesh by joining its vertices; it makes no new ones, and opens no cracks. It weighs normals,
/// UVs, colours and skin weights. A large mesh is simplified in patches on all threads, whose number changes nothing.
class Simplifier {
public:
    /// `places` numbers the mesh's positions.
    Simplifier(const IndexedMesh& mesh, const Distinct& places)
        : mesh_(mesh), places_(places), patches_(mesh, places) {}

    /// Aims at `triangles`, and stops short of that rather than err by more than `max_error` in the mesh's space.
    /// The error that it returns is its own estimate, against `indices`.
    [[nodiscard]] Lod simplify(std::span<const std::uint32_t> indices, std::size_t triangles, float max_error,
                               Seams seams, Pieces pieces) const;

    /// Returns false if `Pieces::Dropped` is sure to give the same result as `Pieces::Kept`.
    [[nodiscard]] bool may_drop_pieces(std::span<const std::uint32_t> indices, float max_error) const;

    [[nodiscard]] bool has_seams() const { return patches_.has_seams(); }

private:
    [[nodiscard]] std::vector<bool> borders_of(const std::vector<Indices>& pieces) const;
    [[nodiscard]] float error_of_a_sample(const Indices& piece, double share, const Simplifying& how) const;
    [[nodiscard]] Lod simplify_in_patches(std::span<const std::uint32_t> indices, Simplifying how) const;

    const IndexedMesh& mesh_;
    const Distinct& places_;
    PatchSimplifier patches_;
};

} // namespace kiln::pipeline
