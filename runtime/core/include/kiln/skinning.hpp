#pragma once

#include <span>

#include "kiln/dynamic_mesh.hpp"
#include "kiln/math.hpp"
#include "kiln/mesh.hpp"
#include "kiln/model.hpp"

namespace kiln {

/// Writes the skinning matrix of each joint of `skin`, from mesh space to model space. `node_matrices` is the result of
/// `model_matrices`.
void bone_matrices(const Skin& skin, std::span<const glm::mat4> node_matrices, std::span<glm::mat4> bones);

/// The buffers that `skin_vertices` writes into.
struct SkinnedVertices {
    /// Its length is the number of vertices to skin. A LOD's `vertex_count` is enough to draw that LOD.
    std::span<glm::vec3> positions;
    /// As long as `positions`, or empty to skip normals.
    std::span<glm::vec3> normals;
    /// As long as `positions`, or empty to skip tangents. Left unchanged if the mesh has none.
    std::span<glm::vec4> tangents;
};

/// Skins the first vertices of a skinned mesh into model space on the CPU, by linear blend skinning. `bones` must have
/// `mesh.joint_count()` matrices. It does not allocate.
void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output);

/// Skins a mesh into a dynamic mesh, which must have been made by `DynamicMesh::copy_of(mesh, lod)` for any LOD.
Result<void> skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, DynamicMesh& output);

} // namespace kiln
