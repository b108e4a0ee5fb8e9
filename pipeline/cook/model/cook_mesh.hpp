#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "cook/lod/posed_mesh.hpp"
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
    /// Returns the poses in which its skin will be seen, the rest pose first.
    std::function<std::vector<MeshPose>()> poses;
    /// Weights that clips give its blend shapes.
    std::vector<std::vector<float>> shape_mixes;
};

struct CookedMesh {
    /// Empty if no face had any area; so is then the rest.
    Bytes file;
    /// The vertices, with positions as the file gives them back. The indices are in `lods`.
    IndexedMesh geometry;
    std::vector<Lod> lods;
    /// Without their deltas, which the geometry has.
    std::vector<SourceBlendShape> shapes;
    /// The largest share of a vertex's weight that was on joints past the allowed count.
    float dropped_weight = 0.0F;
    /// Set if it has none but the first because of a huge fan of triangles.
    bool lods_skipped = false;
    /// If it is a dense mesh whose triangles each have a normal of their own: about how many vertices it would have
    /// with smooth shading. Else 0.
    std::size_t smooth_vertex_count = 0;
};

[[nodiscard]] CookedMesh cook_mesh(SourceMesh source, const MeshNeeds& needs, const MeshSettings& settings,
                                   const Limits& limits);

} // namespace kiln::pipeline
