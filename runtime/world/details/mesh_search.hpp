#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "kiln/collision_shape.hpp"
#include "slabs.hpp"

namespace kiln::detail {

using Triangle = std::array<glm::vec3, 3>;

/// A box that moves by multiples of `step`, from 0 to `most`. With no size it is a ray.
struct Probe {
    glm::vec3 origin{0.0F};
    glm::vec3 step{0.0F};
    glm::vec3 half{0.0F};
    /// Lower it as hits are found, to search less. Below 0 the search ends.
    float most = 0.0F;
};

/// Finds the triangles of a mesh's first LOD that a probe in its space may touch. The mesh must outlive it.
class MeshSearch {
public:
    explicit MeshSearch(const Mesh& mesh)
        : ranges_(mesh.lod(0).ranges),
          positions_(*mesh.find_stream(Attribute::Position)),
          bvh_(mesh.tree()),
          bounds_(mesh.bounds()),
          indices_(mesh.index_data().data()),
          index_size_(mesh.index_size()),
          triangle_count_(mesh.index_data().size() / index_size_ / 3) {}

    /// The same for a collision shape, whose model must outlive it.
    explicit MeshSearch(const CollisionShape& shape)
        : whole_{0, static_cast<std::uint32_t>(shape.indices.size())},
          positions_{.stride = sizeof(glm::vec3), .data = std::as_bytes(shape.vertices)},
          bvh_(shape.tree),
          bounds_(shape.bounds),
          indices_(std::as_bytes(shape.indices).data()),
          index_size_(sizeof(std::uint32_t)),
          triangle_count_(shape.indices.size() / 3) {}

    /// These take the place of a triangle's first index.
    [[nodiscard]] std::array<std::uint32_t, 3> vertices(std::size_t place) const {
        return index_size_ == 2 ? three_at<std::uint16_t>(place) : three_at<std::uint32_t>(place);
    }
    [[nodiscard]] Triangle triangle(std::size_t place) const {
        const auto [first, second, third] = vertices(place);
        return {positions_[first], positions_[second], positions_[third]};
    }

    /// Calls `visit` with the place of each triangle.
    template <class Visit>
    void each(const Visit& visit) const {
        for (const IndexRange& range : ranges()) {
            for (std::size_t place = range.first; place < std::size_t{range.first} + range.count; place += 3) {
                visit(place);
            }
        }
    }

    /// The same for those that the BVH cannot rule out.
    template <class Visit>
    void each_near(const Probe& probe, const Visit& visit) const {
        each_run_near(probe, [&visit](std::size_t first, std::size_t end) {
            for (std::size_t place = first; place < end; place += 3) {
                visit(place);
            }
        });
    }

    /// The same in runs, each by its first place and the one after its last.
    template <class Visit>
    void each_run_near(const Probe& probe, const Visit& visit) const {
        const Slabs slabs(probe.origin, probe.step);
        const glm::vec3 unit = bounds_.size() / TreeNode::steps;
        // For the rounding of the probe on its way into this space.
        const glm::vec3 margin = probe.half + 1e-5F * glm::length(glm::abs(probe.origin) + bounds_.size());
        const Box start = Box{bounds_.min, bounds_.min}.grown(margin);
        if (bvh_.empty() && slabs.meets(start.min, bounds_.max + margin, probe.most)) {
            for (const IndexRange& range : ranges()) {
                visit(range.first, std::size_t{range.first} + range.count);
            }
        }
        for (std::size_t index = 0; index < bvh_.size() && probe.most >= 0.0F;) {
            const TreeNode& node = bvh_[index++];
            if (!slabs.meets(start.min + unit * glm::vec3(node.min[0], node.min[1], node.min[2]),
                             start.max + unit * glm::vec3(node.max[0], node.max[1], node.max[2]), probe.most)) {
                index = std::max<std::size_t>(index, node.triangle_count() == 0 ? node.target() : 0);
            } else if (node.triangle_count() > 0) {
                visit(std::size_t{3} * node.target(),
                      3 * std::min<std::size_t>(node.target() + node.triangle_count(), triangle_count_));
            }
        }
    }

private:
    template <class Index>
    [[nodiscard]] std::array<std::uint32_t, 3> three_at(std::size_t place) const {
        std::array<Index, 3> stored{};
        std::memcpy(stored.data(), indices_ + place * sizeof(Index), sizeof stored);
        return {stored[0], stored[1], stored[2]};
    }

    [[nodiscard]] std::span<const IndexRange> ranges() const {
        return ranges_.empty() ? std::span(&whole_, 1) : ranges_;
    }

    /// A mesh's ranges, or else a shape's one.
    std::span<const IndexRange> ranges_;
    IndexRange whole_;
    VertexStream positions_;
    std::span<const TreeNode> bvh_;
    Box bounds_;
    const std::byte* indices_;
    std::size_t index_size_;
    std::size_t triangle_count_;
};

/// Nothing for a matrix that flattens what it places.
[[nodiscard]] inline std::optional<glm::dmat4> inverse_of(const glm::mat4& matrix) {
    const glm::dmat4 fine(matrix);
    const double volume = std::abs(glm::determinant(glm::dmat3(fine)));
    const double longest = std::max({glm::length(fine[0]), glm::length(fine[1]), glm::length(fine[2])});
    return volume > 1e-12 * longest * longest * longest ? std::optional(glm::inverse(fine)) : std::nullopt;
}

} // namespace kiln::detail
