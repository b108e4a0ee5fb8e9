// A linear BVH: the leaves are sorted by Morton code, and each node splits at the highest bit in which its codes
// differ. Lauterbach et al., "Fast BVH Construction on GPUs", 2009.

#include "cook/mesh/bvh.hpp"

#include <algorithm>
#include <bit>

#include "format/bvh_nodes.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::uint32_t largest_leaf = (1U << (32 - TreeNode::count_shift)) - 1;

struct Leaf {
    /// The interleaved bits of its centre's x, y and z.
    std::uint64_t morton_code = 0;
    TreeNode node;
};

float girth(const Box& box) {
    const glm::vec3 size = box.max - box.min;
    return size.x + size.y + size.z;
}

std::uint64_t spread_bits(std::uint64_t value) {
    value = (value | value << 16U) & 0x0000FF0000FFULL;
    value = (value | value << 8U) & 0x00F00F00F00FULL;
    value = (value | value << 4U) & 0x0C30C30C30C3ULL;
    return (value | value << 2U) & 0x249249249249ULL;
}

Leaf leaf_of(const Box& box, std::uint32_t first, std::uint32_t count, const Box& bounds) {
    const glm::dvec3 size = glm::max(glm::dvec3(bounds.max) - glm::dvec3(bounds.min), 1e-300);
    const double longest = std::max({size.x, size.y, size.z});
    const glm::dvec3 centre = (format::in_bvh_steps(box.min, bounds) + format::in_bvh_steps(box.max, bounds)) / 2.0;
    Leaf leaf{.node = format::bvh_leaf(box, first, count, bounds)};
    for (int axis = 0; axis < 3; ++axis) {
        leaf.morton_code |= spread_bits(static_cast<std::uint64_t>(centre[axis] * (size[axis] / longest))) << axis;
    }
    return leaf;
}

/// A run of triangles ends where it is full, or where the next lies apart from it.
std::vector<Leaf> find_leaves(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                              const Box& bounds) {
    constexpr float apart = 2.0F;
    const auto count = static_cast<std::uint32_t>(indices.size() / 3);
    std::vector<Leaf> leaves;
    Box run;
    std::uint32_t first = 0;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        Box own;
        for (const std::uint32_t vertex : indices.subspan(std::size_t{3} * triangle, 3)) {
            own.add(positions[vertex]);
        }
        Box both = run;
        both.add(own);
        if (triangle > first && (triangle - first == largest_leaf || girth(both) > apart * (girth(run) + girth(own)))) {
            leaves.push_back(leaf_of(run, first, triangle - first, bounds));
            first = triangle;
            both = own;
        }
        run = both;
    }
    leaves.push_back(leaf_of(run, first, count - first, bounds));
    return leaves;
}

/// The leaves are sorted by Morton code. Returns the topmost node that it added.
TreeNode add_nodes(std::span<const Leaf> leaves, std::vector<TreeNode>& nodes) {
    const std::size_t own = nodes.size();
    nodes.push_back(leaves.front().node);
    if (leaves.size() == 1) {
        return nodes[own];
    }
    const std::uint64_t bit = std::bit_floor(leaves.front().morton_code ^ leaves.back().morton_code);
    const std::size_t half =
        bit == 0 ? leaves.size() / 2 : std::partition_point(leaves.begin(), leaves.end(), [bit](const Leaf& leaf) {
                                           return (leaf.morton_code & bit) == 0;
                                       }) - leaves.begin();
    const TreeNode left = add_nodes(leaves.first(half), nodes);
    const TreeNode right = add_nodes(leaves.subspan(half), nodes);
    nodes[own] = format::bvh_parent(left, right, nodes.size());
    return nodes[own];
}

} // namespace

std::vector<TreeNode> build_bvh(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                                const Box& bounds) {
    const std::size_t triangles = indices.size() / 3;
    if (triangles <= std::size_t{2} * largest_leaf || 2 * triangles >= 1U << TreeNode::count_shift) {
        return {};
    }
    std::vector<Leaf> leaves = find_leaves(positions, indices, bounds);
    std::sort(leaves.begin(), leaves.end(), [](const Leaf& left, const Leaf& right) {
        return std::pair(left.morton_code, left.node.link) < std::pair(right.morton_code, right.node.link);
    });
    std::vector<TreeNode> nodes;
    nodes.reserve(2 * leaves.size());
    add_nodes(leaves, nodes);
    return nodes;
}

} // namespace kiln::pipeline
