#pragma once

#include "cook/lod/closest_point.hpp"
#include "cook/lod/posed_mesh.hpp"
#include "cook/lod/wedges.hpp"

namespace kiln::pipeline {

/// One point in each of the poses that steer the simplifier.
using PosedPoint = std::array<FourPoints, 2>;

/// A point of the full mesh.
struct Sample {
    glm::vec3 position{0.0F};
    /// The area that it stands for. It is zero for a point on an edge or a corner.
    float area = 0.0F;
    /// The unit normal of its triangle.
    glm::vec3 facing{0.0F};
    /// The slot of its triangle in the full mesh's BVH.
    std::uint32_t source = 0;
    Appearance appearance;
};

struct Samples {
    std::vector<Sample> points;
    /// One for each point, or none for a rigid mesh.
    std::vector<PosedPoint> posed;
};

/// A mesh's vertices at rest, and in the poses that steer the simplifier.
struct VertexPositions {
    VertexPositions(const IndexedMesh& source, std::span<const MeshPose> poses);

    [[nodiscard]] glm::vec3 normal_at_rest(std::uint32_t vertex) const {
        return rest_pose == nullptr || mesh.skins.empty()
                   ? mesh.normals[vertex]
                   : glm::mat3(skinning_matrix(mesh, rest_pose->bones, vertex)) * mesh.normals[vertex];
    }

    const IndexedMesh& mesh;
    const MeshPose* rest_pose;
    std::vector<glm::vec3> rest;
    /// Empty for a rigid mesh.
    std::vector<PosedPoint> posed;
};

class TriangleBvh;

/// Returns points at the corners of the triangles, along their long edges and spread over their areas, in the order of
/// the triangles' slots in `bvh`.
[[nodiscard]] Samples sample_surface(const IndexedMesh& mesh, const VertexPositions& positions,
                                     std::span<const std::uint32_t> indices, const TriangleBvh& bvh);

} // namespace kiln::pipeline
