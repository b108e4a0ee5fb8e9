#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln {

namespace schema {
struct Mesh;
}

/// Counted in indices, three a triangle.
struct IndexRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

struct MeshLod {
    /// Distance from the full surface, in the mesh's own space.
    float error = 0.0F;
    /// The LOD uses only this many vertices, from the start of each stream.
    std::uint32_t vertex_count = 0;
    /// One a material slot; a range may be empty.
    std::span<const IndexRange> ranges;

    [[nodiscard]] std::size_t triangle_count() const;
};

/// A box around some of the first LOD's triangles. A node is followed by all that are under it.
struct TreeNode {
    static constexpr std::uint32_t count_shift = 28;
    static constexpr float steps = 65535.0F;

    /// In `steps` across the mesh's bounds.
    std::array<std::uint16_t, 3> min{};
    std::array<std::uint16_t, 3> max{};
    std::uint32_t link = 0;

    /// 0 unless it is a leaf.
    [[nodiscard]] std::uint32_t triangle_count() const { return link >> count_shift; }
    /// A leaf's first triangle among all the indices; else the first node that is not under this one.
    [[nodiscard]] std::uint32_t target() const { return link & ((1U << count_shift) - 1); }
};

/// A view of a `.kmesh`. Copies share the bytes, and the spans that it returns point into them.
class Mesh {
public:
    static constexpr bool shared_by_content = true;

    [[nodiscard]] static Result<Mesh> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Blob& file() const { return file_; }
    [[nodiscard]] Box bounds() const;
    [[nodiscard]] std::uint32_t vertex_count() const;
    [[nodiscard]] std::uint32_t slot_count() const;
    /// Joints in the skin that the vertices index; 0 for a rigid mesh.
    [[nodiscard]] std::uint32_t joint_count() const;

    /// The streams and then the indices, each from a multiple of 16, as one buffer for a GPU.
    [[nodiscard]] std::span<const std::byte> data() const;

    [[nodiscard]] std::size_t stream_count() const;
    [[nodiscard]] VertexStream stream(std::size_t index) const;
    /// Every mesh has positions and normals.
    [[nodiscard]] std::optional<VertexStream> find_stream(Attribute attribute) const;

    /// Bytes an index: 2 or 4.
    [[nodiscard]] std::uint32_t index_size() const;
    /// The indices of all LODs, as a GPU reads them.
    [[nodiscard]] std::span<const std::byte> index_data() const;
    [[nodiscard]] std::uint32_t index(std::size_t position) const;

    /// At least 1; finest first.
    [[nodiscard]] std::size_t lod_count() const;
    [[nodiscard]] MeshLod lod(std::size_t index) const;

    /// For collision. It is empty for a mesh that is skinned, tiny or dynamic.
    [[nodiscard]] std::span<const TreeNode> tree() const;

private:
    Mesh(Blob file, const schema::Mesh* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Mesh* root_;
};

} // namespace kiln
