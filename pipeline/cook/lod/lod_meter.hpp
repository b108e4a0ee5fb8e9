#pragma once

#include <deque>

#include "cook/lod/posed_mesh.hpp"
#include "cook/lod/triangle_bvh.hpp"
#include "cook/mesh/patches.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Measures the errors of a mesh's LODs, from the finest to the coarsest.
class LodMeter {
public:
    /// A surface that is known to be within `error` of the full mesh.
    struct Measurement {
        /// Kept only if there are poses.
        Indices indices;
        TriangleBvh bvh;
        float error = 0.0F;
    };

    /// `full` has the mesh's triangles. The mesh may gain vertices while the meter lives. Storing its positions will
    /// move them by `max_move` at most.
    LodMeter(const IndexedMesh& mesh, const Indices& full, std::span<const MeshPose> poses, double max_move,
             Effort effort);

    /// Bounds the distance between a LOD and the full mesh, both ways and in every pose.
    [[nodiscard]] Measurement measure(const Indices& lod) const;
    /// Lets later LODs be measured against this one, where that is quicker.
    void accept(Measurement lod);

private:
    [[nodiscard]] Measurement surface_of(const Indices& indices) const;
    [[nodiscard]] float bound_through_poses(const Measurement& reference, const Measurement& lod, float at_least) const;

    const IndexedMesh& mesh_;
    std::span<const MeshPose> poses_;
    /// The share of the mesh's size by which an error may be overstated to save time.
    float slack_;
    float size_ = 0.0F;
    /// What storing the positions can add to a distance.
    float rounding_ = 0.0F;
    /// LODs are measured against the first. The others are coarser, and may take its place.
    std::deque<Measurement> references_;
};

} // namespace kiln::pipeline
