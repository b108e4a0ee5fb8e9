#pragma once

#include <vector>

#include "cook/mesh/indexed_mesh.hpp"
#include "kiln/morphing.hpp"

namespace kiln::pipeline {

/// MorphTargets that own their lists.
struct StoredMorphs {
    std::uint32_t count = 0;
    float step = 0.0F;
    std::vector<std::uint32_t> starts;
    std::vector<MorphDelta> deltas;

    [[nodiscard]] MorphTargets view() const { return {count, step, starts, deltas}; }
};

/// Quantises the deltas so that none is off by more than `max_move`, and leaves the mesh's own as they are stored.
[[nodiscard]] StoredMorphs quantize_morphs(IndexedMesh& mesh, double max_move);

} // namespace kiln::pipeline
