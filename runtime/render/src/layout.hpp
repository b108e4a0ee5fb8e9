#pragma once

#include "device.hpp"
#include "kiln/skinning.hpp"
#include "shader_interface.hpp"

namespace kiln::render {

/// Where the GPU finds a mesh's vertices.
struct Layout {
    struct Stream {
        /// Empty if the vertices have no such attribute, or the pass does not need it.
        Slice place;
        VertexFormat format = VertexFormat::Float32x3;
        std::uint32_t stride = 0;
    };

    std::array<Stream, attribute_count> streams;
    MeshBlock decoding;
    /// Where `decoding` was sent.
    Slice block;
    /// Empty unless the vertex shader applies morph targets.
    Slice morph_targets;

    /// 0, 4 or 8.
    [[nodiscard]] std::uint8_t influences() const;
    [[nodiscard]] bool has(Attribute attribute) const {
        return streams[static_cast<std::size_t>(attribute)].place.size > 0;
    }
};

/// A bit for each attribute.
using Attributes = std::uint32_t;

[[nodiscard]] constexpr Attributes bits_of(std::initializer_list<Attribute> attributes) {
    Attributes bits = 0;
    for (const Attribute attribute : attributes) {
        bits |= 1U << static_cast<std::uint32_t>(attribute);
    }
    return bits;
}

/// Beside the attributes' bits, this one stands for the morph targets.
inline constexpr Attributes morph_targets_bit = 1U << attribute_count;

/// In `buffer`, which has all of the mesh's data. With none, the first `vertex_count` are sent to the stream.
[[nodiscard]] Layout place_vertices(Device& device, const Mesh& mesh, GLuint buffer, Attributes wanted,
                                    std::uint32_t vertex_count);
[[nodiscard]] Slice place_indices(Device& device, const Mesh& mesh, GLuint buffer, IndexRange range);

/// `rest`, with those of its positions, normals and tangents that are wanted deformed into the stream.
[[nodiscard]] Layout place_deformed(Device& device, const Mesh& mesh, Layout rest, const Deformation& deformation,
                                    Attributes wanted, std::uint32_t vertex_count);

void bind_layout(GLuint vertex_array, const Layout& layout);

} // namespace kiln::render
