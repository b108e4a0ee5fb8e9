#pragma once

// The boxes of a BVH's nodes. A pack does not store them, so cooking and unpacking must agree on every bit.

#include <algorithm>

#include "kiln/mesh.hpp"

namespace kiln::format {

[[nodiscard]] inline glm::dvec3 in_bvh_steps(const glm::vec3& point, const Box& bounds) {
    const glm::dvec3 size = glm::max(glm::dvec3(bounds.max) - glm::dvec3(bounds.min), 1e-300);
    return (glm::dvec3(point) - glm::dvec3(bounds.min)) / size * double{TreeNode::steps};
}

/// `box` holds the `count` triangles from `first`, and `bounds` are the mesh's.
[[nodiscard]] inline TreeNode bvh_leaf(const Box& box, std::uint32_t first, std::uint32_t count, const Box& bounds) {
    const glm::dvec3 low = in_bvh_steps(box.min, bounds);
    const glm::dvec3 high = in_bvh_steps(box.max, bounds);
    // It is also right for what is not a number.
    const auto rounded_down = [](double steps) {
        return static_cast<std::uint16_t>(steps > 0.0 ? std::min(steps, double{TreeNode::steps}) : 0.0);
    };
    TreeNode node{.link = count << TreeNode::count_shift | first};
    for (int axis = 0; axis < 3; ++axis) {
        node.min[axis] = rounded_down(low[axis]);
        const std::uint16_t below = rounded_down(high[axis]);
        node.max[axis] = static_cast<std::uint16_t>(below + (below < high[axis] ? 1 : 0));
    }
    return node;
}

/// `end` is the number of the first node that is not under it.
[[nodiscard]] inline TreeNode bvh_parent(const TreeNode& left, const TreeNode& right, std::size_t end) {
    TreeNode node{.link = static_cast<std::uint32_t>(end)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        node.min[axis] = std::min(left.min[axis], right.min[axis]);
        node.max[axis] = std::max(left.max[axis], right.max[axis]);
    }
    return node;
}

} // namespace kiln::format
