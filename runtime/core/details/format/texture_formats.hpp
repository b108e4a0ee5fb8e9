#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include "kiln/texture.hpp"

namespace kiln::format {

/// All that code outside a format's own encoder and decoder needs to know of it.
struct TextureFormatInfo {
    std::string_view name;
    /// Texels along each side of a block; 1 for an uncompressed format.
    std::uint32_t block_side = 1;
    std::uint32_t block_bytes = 0;
    std::uint32_t channels = 0;
    /// OpenGL's internal format, and its sRGB form, which is 0 if there is none.
    std::uint32_t gl_format = 0;
    std::uint32_t gl_srgb_format = 0;
    /// For an uncompressed format, the pixel format and type with which OpenGL is given its texels.
    std::uint32_t gl_pixel_format = 0;
    std::uint32_t gl_pixel_type = 0;
    /// The first version of `.ktex` that has it.
    std::uint32_t version = 1;
    /// Whether it holds linear values that may be above 1.
    bool is_hdr = false;

    [[nodiscard]] constexpr bool is_compressed() const { return block_side > 1; }
    [[nodiscard]] constexpr bool has_srgb() const { return gl_srgb_format != 0; }
};

/// In the order of TextureFormat.
inline constexpr auto texture_formats = std::to_array<TextureFormatInfo>({
    {"rgba8", 1, 4, 4, 0x8058, 0x8C43, 0x1908, 0x1401},       // RGBA8, SRGB8_ALPHA8; RGBA, UNSIGNED_BYTE
    {"bc1", 4, 8, 4, 0x83F1, 0x8C4D},                         // COMPRESSED_RGBA_S3TC_DXT1
    {"bc4", 4, 8, 1, 0x8DBB},                                 // COMPRESSED_RED_RGTC1
    {"bc5", 4, 16, 2, 0x8DBD},                                // COMPRESSED_RG_RGTC2
    {"bc7", 4, 16, 4, 0x8E8C, 0x8E8D},                        // COMPRESSED_RGBA_BPTC_UNORM
    {"r16", 1, 2, 1, 0x822A, 0, 0x1903, 0x1403},              // R16; RED, UNSIGNED_SHORT
    {"bc6h", 4, 16, 3, 0x8E8F, 0, 0, 0, 2, true},             // COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT
    {"rgba16f", 1, 8, 4, 0x881A, 0, 0x1908, 0x140B, 2, true}, // RGBA16F; RGBA, HALF_FLOAT
    {"astc4x4", 4, 16, 4, 0x93B0, 0x93D0, 0, 0, 2},           // COMPRESSED_RGBA_ASTC_4x4_KHR
    {"astc6x6", 6, 16, 4, 0x93B4, 0x93D4, 0, 0, 2},
    {"astc8x8", 8, 16, 4, 0x93B7, 0x93D7, 0, 0, 2},
});

[[nodiscard]] constexpr bool is_astc(TextureFormat format) {
    return format == TextureFormat::Astc4x4 || format == TextureFormat::Astc6x6 || format == TextureFormat::Astc8x8;
}

[[nodiscard]] constexpr const TextureFormatInfo& info_of(TextureFormat format) {
    return texture_formats[static_cast<std::size_t>(format)];
}

} // namespace kiln::format
