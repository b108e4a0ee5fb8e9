#pragma once

#include "cook/lod/posed_mesh.hpp"

namespace kiln::pipeline {

/// Adds a mesh's blend shapes to the poses of its skin, which start with the rest pose or are empty. Each shape is seen
/// alone at each of its targets, and so are the most different of the `mixes`, which have a weight for each shape.
void add_shape_poses(const IndexedMesh& mesh, std::span<const SourceBlendShape> shapes,
                     std::span<const std::vector<float>> mixes, std::vector<MeshPose>& poses);

} // namespace kiln::pipeline
