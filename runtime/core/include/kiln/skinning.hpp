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

/// What moves the vertices of a mesh. The morph targets are applied first.
struct Deformation {
    /// The result of `bone_matrices`. If it is empty, the vertices stay in the mesh's own space.
    std::span<const glm::mat4> bones;
    /// The result of `morph_weights`. If it is empty, the blend shapes have their saved weights.
    std::span<const float> morph_weights;
};

/// Morphs and skins the first vertices of any mesh on the CPU. It does not allocate.
void deform_vertices(const Mesh& mesh, const Deformation& deformation, const SkinnedVertices& output);

/// Does the same into a dynamic mesh, which must have been made by `DynamicMesh::copy_of(mesh, lod)` for any LOD.
Result<void> deform_vertices(const Mesh& mesh, const Deformation& deformation, DynamicMesh& output);

/// Skins the first vertices of a skinned mesh into model space on the CPU, linearly or with dual quaternions as the
/// mesh says. `bones` must have `mesh.joint_count()` matrices. It does not allocate.
void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output);

/// Skins a mesh into a dynamic mesh, which must have been made by `DynamicMesh::copy_of(mesh, lod)` for any LOD.
Result<void> skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, DynamicMesh& output);

} // namespace kiln
