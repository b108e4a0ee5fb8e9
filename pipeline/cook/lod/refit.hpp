#pragma once

#include "cook/lod/sampled_mesh.hpp"

namespace kiln::pipeline {

/// A better position and normal for one place of a simplified mesh.
struct Refit {
    /// How far it moves along the normal that it had.
    float offset = 0.0F;
    glm::vec3 normal{0.0F};
};

/// Fits the places where the mesh is smooth to the samples, by weighted least squares. A place moves only along its
/// normal, so its UVs stay true. Returns them by place, or none if most of the mesh is not smooth.
[[nodiscard]] std::map<std::uint32_t, Refit> refit_places(const SampledMesh& mesh);

/// Finds the corners whose normals point far from the way that both their face and its samples do, as where loose boxes
/// have merged. Returns better normals, by the corners' positions in `SampledMesh::corners`.
[[nodiscard]] std::map<std::size_t, glm::vec3> mend_normals(const SampledMesh& mesh);

} // namespace kiln::pipeline
