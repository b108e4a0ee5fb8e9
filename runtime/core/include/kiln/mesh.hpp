#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"
#include "kiln/morphing.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln {

namespace schema {
struct Mesh;
}

/// A range of a mesh's index buffer. There are three indices per triangle.
struct IndexRange {
    /// The position of the first index, and the number of indices.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// One level of detail (LOD) of a mesh.
struct MeshLod {
    /// No point of this LOD is farther than this from the full surface, nor the other way round. It is in the mesh's
    /// own units.
    float error = 0.0F;
    /// The LOD uses only this many vertices, from the start of each stream.
    std::uint32_t vertex_count = 0;
    /// The indices of each material slot. A range may be empty.
    std::span<const IndexRange> ranges;

    /// Returns the number of triangles in all slots.
    [[nodiscard]] std::size_t triangle_count() const;
};

/// A small cluster of one material slot's triangles, for mesh shaders and for culling on the GPU. It is four rows of 16
/// bytes, so a shader can read it as it is. Its bounds are in the mesh's own space, and do not follow skinning.
struct Meshlet {
    /// The most vertices and triangles that one meshlet has.
    static constexpr std::uint32_t max_vertices = 64;
    static constexpr std::uint32_t max_triangles = 124;

    /// A sphere around its vertices.
    glm::vec3 centre{0.0F};
    float radius = 0.0F;
    /// Its normal cone, which `faces_away_from` tests. A cutoff of 1 means that the triangles face too many ways.
    glm::vec3 cone_apex{0.0F};
    float cone_cutoff = 1.0F;
    glm::vec3 cone_axis{0.0F};
    /// The material slot of its triangles.
    std::uint32_t slot = 0;
    /// Its run of `Meshlets::vertices`.
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    /// Its run of `Meshlets::triangles`, which starts at a multiple of 4 and has three bytes for each triangle.
    std::uint32_t first_corner = 0;
    std::uint32_t triangle_count = 0;

    /// Returns true only if all its triangles show their backs to `eye`, which is in the mesh's own space.
    [[nodiscard]] bool faces_away_from(const glm::vec3& eye) const {
        return cone_cutoff < 1.0F && glm::dot(cone_apex - eye, cone_axis) > cone_cutoff * glm::distance(cone_apex, eye);
    }
};

/// The triangles of one LOD as meshlets. Each span can be uploaded as it is.
struct Meshlets {
    /// The meshlets, in order of material slot.
    std::span<const Meshlet> meshlets;
    /// Numbers of the mesh's vertices.
    std::span<const std::uint32_t> vertices;
    /// Corners of triangles, as positions in their meshlet's run of `vertices`. Its size is a multiple of 4.
    std::span<const std::uint8_t> triangles;
};

/// A node of a mesh's bounding volume hierarchy (BVH), which covers the triangles of LOD 0. Nodes are stored depth
/// first, so each is followed by all its descendants.
struct TreeNode {
    /// The position in `link` of the bits that hold a leaf's triangle count.
    static constexpr std::uint32_t count_shift = 28;
    /// The number of quantisation steps across the mesh's bounds.
    static constexpr float steps = 65535.0F;

    /// The node's box, in `steps` from the minimum corner of the mesh's bounds.
    std::array<std::uint16_t, 3> min{};
    std::array<std::uint16_t, 3> max{};
    /// `triangle_count()` and `target()`, packed into one word.
    std::uint32_t link = 0;

    /// Returns the number of triangles in a leaf, or 0 for an inner node.
    [[nodiscard]] std::uint32_t triangle_count() const { return link >> count_shift; }
    /// For a leaf, returns the number of its first triangle in the index buffer. For an inner node, returns the index
    /// of the first node that is not its descendant.
    [[nodiscard]] std::uint32_t target() const { return link & ((1U << count_shift) - 1); }
};

/// A view of a `.kmesh` file: vertex streams, indices and LODs. Copies share the file's bytes, and the spans that it
/// returns point into them.
class Mesh {
public:
    /// Tells `ResourceCache` to keep one object for all files with equal content.
    static constexpr bool shared_by_content = true;

    /// Checks `file` as far as `trust` asks, and returns a view of it. Fails if it is damaged, of another kind, or from
    /// a newer kiln.
    [[nodiscard]] static Result<Mesh> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the bytes that this mesh views.
    [[nodiscard]] const Blob& file() const { return file_; }
    /// Returns the box around all vertices as they are stored, in the mesh's own space.
    [[nodiscard]] Box bounds() const;
    /// Returns the number of vertices in each stream.
    [[nodiscard]] std::uint32_t vertex_count() const;
    /// Returns the number of material slots.
    [[nodiscard]] std::uint32_t slot_count() const;
    /// Returns the number of joints in the skin that the vertices refer to, or 0 for a rigid mesh.
    [[nodiscard]] std::uint32_t joint_count() const;

    /// Returns all vertex streams, any morph targets and then the indices, each aligned to 16 bytes. Upload it as one
    /// GPU buffer. Its size is a multiple of 4.
    [[nodiscard]] std::span<const std::byte> data() const;

    /// Returns the number of vertex streams.
    [[nodiscard]] std::size_t stream_count() const;
    /// Returns the stream at `index`, which must be less than `stream_count()`.
    [[nodiscard]] VertexStream stream(std::size_t index) const;
    /// Returns the stream of an attribute, or nothing if the mesh lacks it. Every mesh has positions and normals.
    [[nodiscard]] std::optional<VertexStream> find_stream(Attribute attribute) const;

    /// Returns the morph targets. The streams already have the blend shapes applied at their saved weights.
    [[nodiscard]] MorphTargets morph_targets() const;

    /// Returns the size of one index in bytes: 2 or 4.
    [[nodiscard]] std::uint32_t index_size() const;
    /// Returns where the indices start in `data()`.
    [[nodiscard]] std::uint32_t index_start() const;
    /// Returns the indices of all LODs, in the form that a GPU reads. One more may follow them as padding.
    [[nodiscard]] std::span<const std::byte> index_data() const;
    /// Returns the index at `position` in the index buffer, whatever the index size.
    [[nodiscard]] std::uint32_t index(std::size_t position) const;

    /// Returns the number of LODs, which is at least 1.
    [[nodiscard]] std::size_t lod_count() const;
    /// Returns a LOD, where 0 is the finest. `index` must be less than `lod_count()`.
    [[nodiscard]] MeshLod lod(std::size_t index) const;
    /// Returns a LOD as meshlets. The spans are empty unless the mesh was cooked with the `meshlets` setting.
    [[nodiscard]] Meshlets meshlets(std::size_t lod) const;

    /// Returns the BVH that collision queries use. It is empty for a skinned, a dynamic or a very small mesh.
    [[nodiscard]] std::span<const TreeNode> tree() const;

private:
    Mesh(Blob file, const schema::Mesh* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Mesh* root_;
};

} // namespace kiln
