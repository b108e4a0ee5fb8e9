#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// What a vertex stream holds. Joints0 and Weights0 hold the first four skin influences, and Joints1 and Weights1 the
/// next four. The bitangent is tangent.w * cross(normal, tangent). The x of DualQuaternion goes from 0 for linear
/// skinning to 1 for dual-quaternion skinning, and a mesh without that stream is skinned linearly.
enum class Attribute : std::uint8_t {
    Position,
    Normal,
    Tangent,
    Uv0,
    Uv1,
    Color,
    Joints0,
    Weights0,
    Joints1,
    Weights1,
    DualQuaternion
};

/// How the values of a vertex stream are stored. Uint formats are read as whole numbers, and Unorm formats as 0 to 1.
enum class VertexFormat : std::uint8_t {
    Float32x2,
    Float32x3,
    Float32x4,
    Uint8x4,
    Uint16x2,
    Uint16x4,
    Unorm8x4,
    Unorm16x4,
    /// One 32-bit word, with x in its lowest ten bits and w in its highest two.
    Unorm1010102,
};

/// One attribute of every vertex of a mesh, in the form that a GPU reads.
struct VertexStream {
    /// What the stream holds.
    Attribute attribute = Attribute::Position;
    /// How each value is stored.
    VertexFormat format = VertexFormat::Float32x3;
    /// The distance in bytes from one vertex's value to the next.
    std::uint32_t stride = 0;
    /// To decode a value, multiply what the format reads by `scale`, and add `offset`.
    glm::vec4 scale{1.0F};
    glm::vec4 offset{0.0F};
    /// The stored values, from the first vertex's to the end of their buffer. They point into `Mesh::data()`.
    std::span<const std::byte> data;
    /// Where its buffer starts in `Mesh::data()`. Interleaved streams have the same buffer, and follow each other.
    std::uint32_t buffer_start = 0;
    /// Where its value starts within one vertex of that buffer. It is 0 for the first stream of each buffer.
    std::uint32_t offset_in_vertex = 0;

    /// Returns the decoded value at `vertex`, which must be less than the mesh's vertex count. Components that the
    /// format lacks are 0.
    [[nodiscard]] glm::vec4 operator[](std::size_t vertex) const;
};

/// Returns the size of one value in bytes.
[[nodiscard]] std::uint32_t size_of(VertexFormat format);

/// Returns the attribute's name as `kiln inspect` prints it.
[[nodiscard]] std::string_view to_string(Attribute attribute);
/// Returns the format's name as `kiln inspect` prints it.
[[nodiscard]] std::string_view to_string(VertexFormat format);

} // namespace kiln
