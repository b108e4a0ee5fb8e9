#include "source/source_mesh.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include "format/morphs.hpp"

namespace kiln::pipeline {
namespace {

glm::vec3 turned(const glm::dmat3& matrix, const glm::vec3& direction) {
    const glm::dvec3 result = matrix * glm::dvec3(direction);
    const double length = glm::length(result);
    return length > 0.0 ? result / length : result;
}

/// Call it before the mesh's own normals are turned. A delta is scaled like the normal that it is added to.
void transform_shapes(SourceMesh& mesh, const glm::dmat3& axes, const glm::dmat3& for_normals) {
    std::vector<glm::vec3> normals(mesh.shapes.empty() ? 0 : mesh.positions.size(), glm::vec3(0.0F));
    for (std::size_t corner = 0; corner < mesh.corners.size() && !normals.empty(); ++corner) {
        normals[mesh.corners[corner]] = mesh.normals.at(corner, {});
    }
    for (SourceBlendShape& shape : mesh.shapes) {
        for (SourceMorphTarget& target : shape.targets) {
            for (SourceDelta& delta : target.deltas) {
                const double length = glm::length(for_normals * glm::dvec3(normals[delta.position]));
                delta.move = axes * delta.move;
                delta.normal = length > 0.0 ? for_normals * glm::dvec3(delta.normal) / length : glm::dvec3(0.0);
            }
        }
    }
}

} // namespace

float SourceBlendShape::share_of(std::size_t target, float at_weight) const {
    return format::target_share([this](std::size_t index) { return targets[index].full_weight; }, targets.size(),
                                target, at_weight);
}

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
    transform_shapes(mesh, axes, mirrored ? -cofactors : cofactors);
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
