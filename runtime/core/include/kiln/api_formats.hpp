#pragma once

// kiln's formats as the numbers of other graphics APIs, without their headers. Cast a result to the API's own enum.

#include <array>
#include <cstdint>

#include "kiln/texture.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln {

/// Returns the VkFormat of a vertex stream.
[[nodiscard]] constexpr std::uint32_t vulkan_format(VertexFormat format) {
    return std::array<std::uint32_t, 9>{103, 106, 109, 41, 81, 95, 37, 91, 64}[static_cast<std::size_t>(format)];
}

/// Returns the DXGI_FORMAT of a vertex stream.
[[nodiscard]] constexpr std::uint32_t dxgi_format(VertexFormat format) {
    return std::array<std::uint32_t, 9>{16, 6, 2, 30, 36, 12, 28, 11, 24}[static_cast<std::size_t>(format)];
}

/// Returns the VkFormat of a texture. `srgb` is ignored for a format that has no sRGB form.
[[nodiscard]] constexpr std::uint32_t vulkan_format(TextureFormat format, bool srgb) {
    constexpr std::array<std::uint32_t, 11> linear = {37, 133, 139, 141, 145, 70, 143, 97, 157, 165, 171};
    constexpr std::array<std::uint32_t, 11> encoded = {43, 134, 139, 141, 146, 70, 143, 97, 158, 166, 172};
    return (srgb ? encoded : linear)[static_cast<std::size_t>(format)];
}

/// Returns the DXGI_FORMAT of a texture, likewise. It is 0 for ASTC, which Direct3D lacks.
[[nodiscard]] constexpr std::uint32_t dxgi_format(TextureFormat format, bool srgb) {
    constexpr std::array<std::uint32_t, 11> linear = {28, 71, 80, 83, 98, 56, 95, 10};
    constexpr std::array<std::uint32_t, 11> encoded = {29, 72, 80, 83, 99, 56, 95, 10};
    return (srgb ? encoded : linear)[static_cast<std::size_t>(format)];
}

} // namespace kiln
