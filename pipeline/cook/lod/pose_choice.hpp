#pragma once

#include "cook/lod/posed_mesh.hpp"

namespace kiln::pipeline {

/// Returns the numbers of some of the candidates: 0, which is the rest pose, and then those that deform the mesh's
/// triangles in the most different ways, the most telling first. More triangles get fewer poses.
[[nodiscard]] std::vector<std::size_t> choose_poses(const IndexedMesh& mesh, std::span<const std::uint32_t> indices,
                                                    std::span<const MeshPose> candidates);

} // namespace kiln::pipeline
