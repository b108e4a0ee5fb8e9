#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"

namespace kiln {

namespace schema {
struct Texture;
}

/// The pixel format of a texture. BC4 and R16 have one channel, and BC5 has two. For a normal map in BC5, compute z as
/// sqrt(1 - x² - y²). BC6H (unsigned) and Rgba16f hold linear HDR values. The ASTC formats are in the LDR profile.
enum class TextureFormat : std::uint8_t { Rgba8, Bc1, Bc4, Bc5, Bc7, R16, Bc6h, Rgba16f, Astc4x4, Astc6x6, Astc8x8 };

/// One mip level of one face of a texture.
struct Mip {
    /// The size in texels.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Rows of texels or of blocks, from the top and without padding, in the form that a GPU reads.
    std::span<const std::byte> data;
};

/// A view of a `.ktex` file: a 2D texture or a cube map, with its mips. Copies share the file's bytes, and the spans
/// that it returns point into them.
class Texture {
public:
    /// Tells `ResourceCache` to keep one object for all files with equal content.
    static constexpr bool shared_by_content = true;

    /// Checks `file` as far as `trust` asks, and returns a view of it. Fails if it is damaged, of another kind, or from
    /// a newer kiln.
    [[nodiscard]] static Result<Texture> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the bytes that this texture views.
    [[nodiscard]] const Blob& file() const { return file_; }
    /// Returns the pixel format.
    [[nodiscard]] TextureFormat format() const;
    /// Returns whether red, green and blue are sRGB-encoded. Alpha is always linear.
    [[nodiscard]] bool srgb() const;
    /// Return the size of the largest mip, in texels.
    [[nodiscard]] std::uint32_t width() const;
    [[nodiscard]] std::uint32_t height() const;
    /// Returns 1, or 6 for a cube map, whose faces are in the order +X, -X, +Y, -Y, +Z, -Z.
    [[nodiscard]] std::size_t face_count() const;
    /// Returns the number of mips, which is at least 1.
    [[nodiscard]] std::size_t mip_count() const;
    /// Returns one mip of one face. Mip 0 is the largest. Both arguments must be less than their counts.
    [[nodiscard]] Mip mip(std::size_t index, std::size_t face = 0) const;

    /// Returns whether it is a normal map with x in red, green and blue, and y in alpha, which is the layout for ASTC.
    /// With the swizzle (red, alpha), it reads like one in BC5.
    [[nodiscard]] bool has_y_in_alpha() const;
    /// Returns whether it is a cube whose mip m of n is blurred for a GGX roughness of m / (n - 1).
    [[nodiscard]] bool is_prefiltered() const;
    /// Returns a cube's spherical harmonics, or nothing if the file has none. A white matt surface with the normal
    /// (x, y, z) shows the sum of these nine colours times 1, x, y, z, xy, yz, xz, x² - y² and 3z² - 1. The normal is
    /// in world space, where the cube's +Z face lies towards -Z.
    [[nodiscard]] std::span<const glm::vec3> irradiance() const;
    /// Returns the RMS error that encoding gave the largest mip, in steps of 1/255, if it was measured. HDR values are
    /// compared as sqrt(v / (1 + v)).
    [[nodiscard]] std::optional<float> rms_error() const;

private:
    Texture(Blob file, const schema::Texture* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Texture* root_;
};

/// Returns the size in bytes of one face of a mip with this format and size.
[[nodiscard]] std::size_t mip_size(TextureFormat format, std::uint32_t width, std::uint32_t height);

/// Decodes a mip on the CPU into `rgba`, which must have four bytes per texel. As on a GPU, colour channels that the
/// format lacks are 0, and a missing alpha is 255. HDR values stay linear, and are cut off at 1. It returns false for
/// ASTC, which the runtime cannot decode.
bool decode_mip(TextureFormat format, const Mip& mip, std::span<std::uint8_t> rgba);

/// Decodes a mip in BC6H or Rgba16f into one value per texel. It returns false for any other format.
bool decode_hdr_mip(TextureFormat format, const Mip& mip, std::span<glm::vec4> rgba);

/// Returns the format's name as `kiln.toml` spells it, such as "bc7".
[[nodiscard]] std::string_view to_string(TextureFormat format);

} // namespace kiln
