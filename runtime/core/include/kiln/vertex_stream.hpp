#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// Joints1 and Weights1 hold the fifth to eighth influence. The bitangent is tangent.w * cross(normal, tangent).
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
    Weights1
};

/// Uint formats are read as whole numbers, Unorm formats as 0 to 1.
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

/// One attribute of every vertex, as a GPU reads it.
struct VertexStream {
    Attribute attribute = Attribute::Position;
    VertexFormat format = VertexFormat::Float32x3;
    std::uint32_t stride = 0;
    /// The attribute's value is what the format reads, times `scale`, plus `offset`.
    glm::vec4 scale{1.0F};
    glm::vec4 offset{0.0F};
    std::span<const std::byte> data;

    /// The value at `vertex`, which must be below the mesh's vertex count. Components that the format lacks are 0.
    [[nodiscard]] glm::vec4 operator[](std::size_t vertex) const;
};

/// Bytes of one value.
[[nodiscard]] std::uint32_t size_of(VertexFormat format);

[[nodiscard]] std::string_view to_string(Attribute attribute);
[[nodiscard]] std::string_view to_string(VertexFormat format);

} // namespace kiln
