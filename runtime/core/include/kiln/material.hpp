#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// A value that an artist or a rule gave to a node or a material: text, or numbers. A boolean is the number 0 or 1.
struct Property {
    std::string_view name;
    std::string_view text;
    std::span<const double> numbers;
};

/// A view of a list of properties in a model's or a level's bytes.
class Properties {
public:
    Properties() = default;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Property operator[](std::size_t index) const;
    [[nodiscard]] std::optional<Property> find(std::string_view name) const;

private:
    friend class Level;
    friend class Model;
    explicit Properties(const void* list) : list_(list) {}

    const void* list_ = nullptr;
};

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
inline constexpr std::size_t texture_role_count = 8;

enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror };
enum class AlphaMode : std::uint8_t { Opaque, Cutout, Blend };

/// How a material reads a texture.
struct TextureSampling {
    std::uint8_t uv_set = 0;
    /// The channel, 0 to 3, that a role of one value reads.
    std::uint8_t channel = 0;
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;
    glm::vec3 u_row{1.0F, 0.0F, 0.0F};
    glm::vec3 v_row{0.0F, 1.0F, 0.0F};

    /// Where the texture is read for a vertex's `uv`.
    [[nodiscard]] glm::vec2 transform(const glm::vec2& uv) const {
        return {glm::dot(u_row, glm::vec3(uv, 1.0F)), glm::dot(v_row, glm::vec3(uv, 1.0F))};
    }
};

struct MaterialTexture {
    /// Relative to the model's file; see `resolve_reference`.
    std::string_view path;
    TextureSampling sampling;
};

/// Colours are linear. Each factor multiplies its texture.
struct MaterialFactors {
    /// Its alpha is the opacity, which the base colour texture's alpha and the opacity texture both multiply.
    glm::vec4 base_color{1.0F};
    glm::vec3 emissive{0.0F};
    /// The highlight's colour, where the source gave one; else black.
    glm::vec3 specular{0.0F};
    float metallic = 0.0F;
    float roughness = 1.0F;
    float normal_scale = 1.0F;
    /// A cut-out is drawn where the opacity is at least this.
    float alpha_cutoff = 0.5F;
    bool two_sided = false;
};

struct Material : MaterialFactors {
    std::string_view name;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    std::array<std::optional<MaterialTexture>, texture_role_count> textures;
    Properties properties;

    [[nodiscard]] const std::optional<MaterialTexture>& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

[[nodiscard]] std::string_view to_string(TextureRole role);
[[nodiscard]] std::string_view to_string(AlphaMode mode);

} // namespace kiln
