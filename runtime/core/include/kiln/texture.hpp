#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/cooked_file.hpp"

namespace kiln {

namespace schema {
struct Texture;
}

/// BC4 and R16 hold one channel and BC5 two. A normal map's z is sqrt(1 - x² - y²).
enum class TextureFormat : std::uint8_t { Rgba8, Bc1, Bc4, Bc5, Bc7, R16 };

struct Mip {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Rows of texels, or of 4x4 blocks, from the top and with no padding: what a GPU takes.
    std::span<const std::byte> data;
};

/// A view of a `.ktex`. Copies share the bytes, and the spans that it returns point into them.
class Texture {
public:
    static constexpr bool shared_by_content = true;

    [[nodiscard]] static Result<Texture> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Blob& file() const { return file_; }
    [[nodiscard]] TextureFormat format() const;
    /// Whether red, green and blue are sRGB-encoded. Alpha never is.
    [[nodiscard]] bool srgb() const;
    [[nodiscard]] std::uint32_t width() const;
    [[nodiscard]] std::uint32_t height() const;
    /// 1, or 6 for a cube: +X, -X, +Y, -Y, +Z, -Z.
    [[nodiscard]] std::size_t face_count() const;
    /// At least 1; largest first.
    [[nodiscard]] std::size_t mip_count() const;
    [[nodiscard]] Mip mip(std::size_t index, std::size_t face = 0) const;

private:
    Texture(Blob file, const schema::Texture* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Texture* root_;
};

/// Bytes of one face of one mip.
[[nodiscard]] std::size_t mip_size(TextureFormat format, std::uint32_t width, std::uint32_t height);

/// Decodes a mip on the CPU into `rgba`, which must hold four bytes a texel. As on a GPU, colours that the format
/// lacks are 0 and a missing alpha is 255. BC7's modes 0 and 2, which kiln never writes, decode to transparent black.
void decode_mip(TextureFormat format, const Mip& mip, std::span<std::uint8_t> rgba);

[[nodiscard]] std::string_view to_string(TextureFormat format);

} // namespace kiln
