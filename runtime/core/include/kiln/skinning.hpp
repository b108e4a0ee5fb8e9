#pragma once

#include <span>

#include "kiln/dynamic_mesh.hpp"
#include "kiln/math.hpp"
#include "kiln/mesh.hpp"
#include "kiln/model.hpp"

namespace kiln {

/// Writes a matrix for each joint of `skin`, from the mesh's space to the model's, given `model_matrices`' result.
void bone_matrices(const Skin& skin, std::span<const glm::mat4> node_matrices, std::span<glm::mat4> bones);

/// Where skinned vertices go. The length of `positions` says how many: a LOD's `vertex_count` is enough for that LOD.
/// The other two are as long, or empty to skip them.
struct SkinnedVertices {
    std::span<glm::vec3> positions;
    std::span<glm::vec3> normals;
    /// Left as they are if the mesh has no tangents.
    std::span<glm::vec4> tangents;
};

/// Skins the first vertices of a skinned mesh into model space, with `mesh.joint_count()` bones. Allocates nothing.
void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output);

/// The same into `DynamicMesh::copy_of(mesh, lod)`, for any LOD.
Result<void> skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, DynamicMesh& output);

} // namespace kiln
