#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "gl.hpp"
#include "kiln/renderer.hpp"
#include "kiln/texture.hpp"

namespace kiln::render {

/// Returns whether the shaders must decode sRGB colours in this format, because OpenGL has no sRGB form of it.
[[nodiscard]] inline bool is_decoded_in_shaders(TextureFormat format) {
    return format == TextureFormat::Bc4 || format == TextureFormat::Bc5;
}

enum class Shader : std::uint8_t { Mesh, Sky, Overlay, Recode, Particle };

/// How light passes through a surface.
enum class Transmission : std::uint8_t {
    Opaque,
    /// A smooth, thin wall. Dual-source blending tints whatever has been drawn behind it.
    Clear,
    /// Rough, or around a volume. It shows a blurred and displaced copy of the opaque scene.
    Refracting,
};

/// What a program is compiled for. Each member is a macro of the shaders, by its name in capitals.
struct Variant {
    Shader shader = Shader::Mesh;
    Channel channel = Channel::Shaded;
    /// A bit for each role that has a texture.
    std::uint8_t roles = 0;
    /// Joints a vertex: 0, 4 or 8.
    std::uint8_t influences = 0;
    /// A terrain's layers; 0 for any other surface.
    std::uint8_t ground = 0;
    bool dual_quaternions = false;
    bool morphed = false;
    bool cutout = false;
    bool blended = false;
    bool both_sides = false;
    bool decodes_srgb = false;
    bool encodes_srgb = false;
    bool depth_only = false;
    bool edges = false;
    bool shadows = false;
    bool point_lights = false;
    bool rooms = false;
    bool sky_cube = false;
    /// Whether the sky's mips are blurred for roughness.
    bool sky_prefiltered = false;
    /// Whether the material has extensions, and a bit for each of their roles that has a texture.
    bool extended = false;
    std::uint16_t extension_roles = 0;
    bool unlit = false;
    bool clearcoat = false;
    bool sheen = false;
    Transmission transmission = Transmission::Opaque;

    /// Returns whether it is drawn after the opaque surfaces, from far to near.
    [[nodiscard]] bool is_transparent() const {
        return blended || (transmission != Transmission::Opaque && !depth_only);
    }

    friend auto operator<=>(const Variant&, const Variant&) = default;
};

/// Compiles each variant when it is first used.
class Programs {
public:
    /// Returns false if the driver refuses it, and keeps the reason.
    [[nodiscard]] bool use(const Variant& variant);
    /// The first since this was last called.
    [[nodiscard]] Result<void> take_failure();

private:
    std::map<Variant, Result<Program>> programs_;
    std::optional<Error> failure_;
};

} // namespace kiln::render
