#pragma once

#include <span>
#include <vector>

#include "cook/lod/seams.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {

/// Whether small pieces that touch nothing may go whole. That can leave a hole, as where a window's pane was.
enum class Pieces { Kept, Dropped };

struct Simplifying {
    std::size_t triangles = 0;
    /// In the mesh's space.
    float max_error = 0.0F;
    Seams seams = Seams::Kept;
    Pieces pieces = Pieces::Kept;
    /// For each place, whether it must stay; or null.
    const std::vector<bool>* locked = nullptr;
};

/// Simplifies some of a mesh's triangles at one go, in a time that follows from their number alone. Any number of
/// threads may call it.
class PatchSimplifier {
public:
    PatchSimplifier(const IndexedMesh& mesh, const Distinct& places);

    [[nodiscard]] Lod simplify(std::span<const std::uint32_t> indices, const Simplifying& how) const;
    [[nodiscard]] bool has_seams() const { return twins_[0].count != twins_[1].count; }

private:
    const IndexedMesh& mesh_;
    const Distinct& places_;
    /// For each value of Seams: which vertices may stand in for one another, and the places at which not all may.
    std::array<Distinct, 2> twins_;
    std::array<std::vector<bool>, 2> borders_;
};

} // namespace kiln::pipeline
