#include "source/source_mesh.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

namespace kiln::pipeline {
namespace {

glm::vec3 turned(const glm::dmat3& matrix, const glm::vec3& direction) {
    const glm::dvec3 result = matrix * glm::dvec3(direction);
    const double length = glm::length(result);
    return length > 0.0 ? result / length : result;
}

} // namespace

void transform_mesh(SourceMesh& mesh, const glm::dmat4& matrix) {
    if (matrix == glm::dmat4(1.0)) {
        return;
    }
    const glm::dmat3 axes(matrix);
    const bool mirrored = glm::determinant(axes) < 0.0;
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    for (glm::dvec3& position : mesh.positions) {
        position = axes * position + glm::dvec3(matrix[3]);
    }
    for (glm::vec3& normal : mesh.normals.values) {
        normal = turned(cofactors, mirrored ? -normal : normal);
    }
    for (glm::vec4& tangent : mesh.tangents.values) {
        tangent = {turned(axes, glm::vec3(tangent)), mirrored ? -tangent.w : tangent.w};
    }
    if (mirrored) {
        reverse_faces(mesh);
    }
}

std::vector<std::vector<std::uint32_t>*> corner_lists(SourceMesh& mesh) {
    std::vector lists = {&mesh.corners,        &mesh.normals.indices, &mesh.tangents.indices, &mesh.uvs[0].indices,
                         &mesh.uvs[1].indices, &mesh.colors.indices,  &mesh.smoothing_numbers};
    for (NamedUvSet& set : mesh.named_uv_sets) {
        lists.push_back(&set.uvs.indices);
    }
    std::erase_if(lists, [](const auto* list) { return list->empty(); });
    return lists;
}

void reverse_faces(SourceMesh& mesh) {
    for (auto* per_corner : corner_lists(mesh)) {
        for (std::size_t face = 0; face < mesh.face_count(); ++face) {
            // The first corner stays first, so a quad is split along the same diagonal.
            std::reverse(per_corner->begin() + mesh.face_starts[face] + 1,
                         per_corner->begin() + mesh.face_starts[face + 1]);
        }
    }
}

} // namespace kiln::pipeline
