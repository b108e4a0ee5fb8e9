#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// A custom value that an artist or a rule attached to a node, material or placement. It is either text or numbers.
struct Property {
    /// The property's name.
    std::string_view name;
    /// The value if it is text, and else empty.
    std::string_view text;
    /// The value if it is one number or several, and else empty. A boolean is the number 0 or 1.
    std::span<const double> numbers;
};

/// A view of a list of properties. It points into a model's or a level's bytes.
class Properties {
public:
    /// Makes an empty list.
    Properties() = default;

    /// Returns the number of properties.
    [[nodiscard]] std::size_t size() const;
    /// Returns the property at `index`, which must be less than `size()`.
    [[nodiscard]] Property operator[](std::size_t index) const;
    /// Returns the property with this name, or nothing if there is none.
    [[nodiscard]] std::optional<Property> find(std::string_view name) const;

private:
    friend class Level;
    friend class Model;
    explicit Properties(const void* list) : list_(list) {}

    const void* list_ = nullptr;
};

/// The material input that a texture supplies.
enum class TextureRole : std::uint8_t {
    BaseColor,
    Opacity,
    Normal,
    Metallic,
    Roughness,
    Specular,
    Emissive,
    Occlusion
};
/// The number of values of `TextureRole`.
inline constexpr std::size_t texture_role_count = 8;

/// How a texture is read outside the UV range 0 to 1.
enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror };
/// How a material uses its opacity: not at all, as an alpha test against `alpha_cutoff`, or for alpha blending.
enum class AlphaMode : std::uint8_t { Opaque, Cutout, Blend };

/// How texels are interpolated within one mipmap. `Nearest` keeps pixel art sharp.
enum class TextureFilter : std::uint8_t { Linear, Nearest };
/// How mipmaps are chosen: by blending two, by taking the nearest, or by always reading the largest.
enum class MipFilter : std::uint8_t { Linear, Nearest, Off };

/// How a material reads a texture.
struct TextureSampling {
    /// The mesh's UV set to use: 0 or 1.
    std::uint8_t uv_set = 0;
    /// For a role with a single value, such as roughness: the channel to read, from 0 (red) to 3 (alpha).
    std::uint8_t channel = 0;
    /// The wrap mode along U and along V.
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;
    /// The two rows of an affine transform that is applied to the UVs.
    glm::vec3 u_row{1.0F, 0.0F, 0.0F};
    glm::vec3 v_row{0.0F, 1.0F, 0.0F};
    /// The filter where the texture is magnified, the filter where it is minified, and the one between mipmaps.
    TextureFilter mag_filter = TextureFilter::Linear;
    TextureFilter min_filter = TextureFilter::Linear;
    MipFilter mip_filter = MipFilter::Linear;

    /// Two are equal if all their members are.
    friend bool operator==(const TextureSampling&, const TextureSampling&) = default;

    /// Returns the texture coordinates for a vertex's `uv`.
    [[nodiscard]] glm::vec2 transform(const glm::vec2& uv) const {
        return {glm::dot(u_row, glm::vec3(uv, 1.0F)), glm::dot(v_row, glm::vec3(uv, 1.0F))};
    }
};

/// A texture that a material refers to.
struct MaterialTexture {
    /// The `.ktex` file, relative to the model's file. See `resolve_reference`.
    std::string_view path;
    /// How the material reads it.
    TextureSampling sampling;
};

/// The numbers of a metallic-roughness material. Colours are linear, and each factor multiplies its texture.
struct MaterialFactors {
    /// The base colour, with the opacity as alpha. The base colour texture's alpha and the opacity texture both
    /// multiply that opacity.
    glm::vec4 base_color{1.0F};
    /// The light that the surface gives off by itself.
    glm::vec3 emissive{0.0F};
    /// The colour of highlights if the source had one, and else black.
    glm::vec3 specular{0.0F};
    /// From 0 for a dielectric to 1 for a metal.
    float metallic = 0.0F;
    /// From 0 for a mirror to 1 for a matt surface.
    float roughness = 1.0F;
    /// The strength of the normal map.
    float normal_scale = 1.0F;
    /// With `AlphaMode::Cutout`, the surface is drawn where the opacity is at least this.
    float alpha_cutoff = 0.5F;
    /// Whether back faces are drawn too.
    bool two_sided = false;
    /// How much the occlusion texture darkens ambient light, from 0 for not at all to 1 for fully.
    float occlusion_strength = 1.0F;
};

/// A material of a model. Its names and paths point into the model's bytes.
struct Material : MaterialFactors {
    /// The material's name in the source file.
    std::string_view name;
    /// How the opacity is used.
    AlphaMode alpha_mode = AlphaMode::Opaque;
    /// The textures, indexed by `TextureRole`.
    std::array<std::optional<MaterialTexture>, texture_role_count> textures;
    /// The material's custom properties.
    Properties properties;

    /// Returns the texture for a role, or nothing if the material has none.
    [[nodiscard]] const std::optional<MaterialTexture>& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

/// Returns the role's name as `kiln.toml` spells it, such as "base_color".
[[nodiscard]] std::string_view to_string(TextureRole role);
/// Returns "opaque", "cutout" or "blend".
[[nodiscard]] std::string_view to_string(AlphaMode mode);

} // namespace kiln
