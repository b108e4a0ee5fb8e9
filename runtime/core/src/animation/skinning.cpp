#include "kiln/skinning.hpp"

#include <algorithm>

#include "base/preconditions.hpp"
#include "kernels.hpp"

namespace kiln {

void bone_matrices(const Skin& skin, std::span<const glm::mat4> node_matrices, std::span<glm::mat4> bones) {
    std::size_t nodes_needed = 0;
    for (const std::size_t node : skin.joints) {
        nodes_needed = std::max(nodes_needed, node + 1);
    }
    if (!KILN_EXPECTS(bones.size() >= skin.joints.size()) || !KILN_EXPECTS(node_matrices.size() >= nodes_needed) ||
        !KILN_EXPECTS(skin.inverse_binds.size() >= skin.joints.size())) {
        return;
    }
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        bones[joint] = node_matrices[skin.joints[joint]] * skin.inverse_binds[joint];
    }
}

void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output) {
    if (KILN_EXPECTS(mesh.joint_count() > 0) && KILN_EXPECTS(bones.size() >= mesh.joint_count()) &&
        KILN_EXPECTS(output.positions.size() <= mesh.vertex_count()) &&
        KILN_EXPECTS(output.normals.empty() || output.normals.size() >= output.positions.size()) &&
        KILN_EXPECTS(output.tangents.empty() || output.tangents.size() >= output.positions.size())) {
        best_kernels().skin(mesh, bones, output, 0);
    }
}

Result<void> skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, DynamicMesh& output) {
    // Its counts are read from the spans, since `mesh()` would find its bounds for nothing.
    const SkinnedVertices vertices{output.edit_positions(), output.edit_normals(), output.edit_tangents()};
    if (mesh.joint_count() == 0 || bones.size() < mesh.joint_count() ||
        vertices.positions.size() > mesh.vertex_count()) {
        return tl::unexpected(
            Error{ErrorCode::Mismatch, mesh.file().name(),
                  "it has no skin, or more joints than there are bones, or the dynamic mesh is no copy of it"});
    }
    skin_vertices(mesh, bones, vertices);
    return {};
}

} // namespace kiln
