#pragma once

#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "cook/mesh/indexed_mesh.hpp"
#include "cook/mesh/tangents.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// What a mesh's nodes and materials ask of it.
struct MeshNeeds {
    /// The most that a node enlarges it.
    double scale = 1.0;
    /// An entry for each slot that is drawn with a normal map.
    TangentSpaces tangent_spaces;
    /// Off for one of the artist's own LODs.
    bool generate_lods = true;
};

struct LodSummary {
    std::size_t triangles = 0;
    float error = 0.0F;
};

struct CookedMesh {
    /// Empty if no face had any area; so is then the rest.
    Bytes file;
    /// The first LOD, with positions as the file gives them back.
    IndexedMesh geometry;
    std::vector<LodSummary> lods;
    /// The largest share of a vertex's weight that was on joints past the allowed count.
    float dropped_weight = 0.0F;
    /// Set if it has none but the first because of a huge fan of triangles.
    bool lods_skipped = false;
};

[[nodiscard]] CookedMesh cook_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings,
                                   const Limits& limits);

} // namespace kiln::pipeline
