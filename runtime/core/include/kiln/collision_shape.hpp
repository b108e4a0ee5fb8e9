#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/mesh.hpp"

namespace kiln {

/// The kinds of collision shape. All but `Mesh` are convex.
enum class ShapeKind : std::uint8_t { Box, Sphere, Capsule, Hull, Mesh };

/// One of a model's shapes for a physics engine. It is in model space and in metres, with the model at rest. Its spans
/// point into the model's bytes.
struct CollisionShape {
    /// What it is.
    ShapeKind kind = ShapeKind::Hull;
    /// The node that it moves with. In a pose, apply that node's matrix times the inverse of its matrix at rest.
    std::uint32_t node = 0;
    /// The centre and the axes of a box, a sphere or a capsule. Its scale is 1.
    Transform placement;
    /// Half of each side of a box. For a sphere and a capsule, x is the radius. The centres of a capsule's two ends are
    /// y above and below its own.
    glm::vec3 half_size{0.0F};
    /// The corners of a hull, or the vertices of a mesh. The other kinds have those of the hull that they were fitted
    /// to. `placement` does not apply to them.
    std::span<const glm::vec3> vertices;
    /// Three for each triangle, counter-clockwise as seen from outside.
    std::span<const std::uint32_t> indices;
    /// The box around the vertices.
    Box bounds;
    /// A BVH over the triangles, as `Mesh::tree` is. It is empty for a small shape.
    std::span<const TreeNode> tree;
};

/// Returns "box", "sphere", "capsule", "hull" or "mesh".
[[nodiscard]] std::string_view to_string(ShapeKind kind);

} // namespace kiln
