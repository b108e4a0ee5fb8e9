#pragma once

#include <span>
#include <vector>

#include "kiln/collision_shape.hpp"

namespace kiln::pipeline {

/// A CollisionShape that owns its lists.
struct CookedShape {
    ShapeKind kind = ShapeKind::Hull;
    std::uint32_t node = 0;
    Transform placement;
    glm::vec3 half_size{0.0F};
    std::vector<glm::vec3> vertices;
    std::vector<std::uint32_t> indices;
    Box bounds;
    std::vector<TreeNode> bvh;
};

/// Returns the triangles, which have three corners each, with equal corners joined. It has no BVH.
[[nodiscard]] CookedShape welded_shape(std::span<const glm::dvec3> corners);

/// The same with a BVH.
[[nodiscard]] CookedShape mesh_shape(std::span<const glm::dvec3> corners);

/// Returns the convex hull of one point or more. A flat one is made a millimetre thick. With a `most_vertices` other
/// than 0, it has only that many of its corners, so it may lie a little inside.
[[nodiscard]] CookedShape hull_shape(std::span<const glm::dvec3> points, std::uint32_t most_vertices = 0);

/// Returns the box, sphere or capsule around the points. It has `axes`, unless others fit clearly better.
[[nodiscard]] CookedShape primitive_shape(ShapeKind kind, std::span<const glm::dvec3> points, const glm::dmat3& axes);

} // namespace kiln::pipeline
