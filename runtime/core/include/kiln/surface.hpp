#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "kiln/blob.hpp"
#include "kiln/dynamic_texture.hpp"
#include "kiln/handle.hpp"
#include "kiln/material_extensions.hpp"

namespace kiln {

/// The texture for one role of a `Surface`. If neither `cached` nor `dynamic` is set, the role has no texture.
struct SurfaceTexture {
    /// A texture from the scene's cache.
    Ref<Texture> cached;
    /// A dynamic texture, which takes priority over `cached`.
    std::optional<DynamicTexture> dynamic;
    /// How the texture is read.
    TextureSampling sampling;
};

/// The extensions of a `Surface`, such as transmission or a clear coat.
struct SurfaceExtensions : ExtensionFactors {
    /// The textures, indexed by `ExtensionRole`.
    std::array<SurfaceTexture, extension_role_count> textures;
};

/// One texture layer of a terrain. Without a splat map, a layer covers the earlier ones wherever both the slope and the
/// height are within its ranges.
struct GroundLayer {
    /// A colour that multiplies the layer's texture.
    glm::vec3 color{1.0F};
    /// The distance in metres after which the texture repeats.
    float tile = 4.0F;
    /// The smallest and largest slope that it covers, in degrees.
    glm::vec2 slope{0.0F, 90.0F};
    /// The lowest and highest world height that it covers, in metres.
    glm::vec2 height{-1e6F, 1e6F};
    /// The distance in metres over which it fades out at each end of `height`.
    float fade = 1.0F;
};

/// The extra data of a terrain's material. If a `Surface` has this, its textures are not indexed by role: the first
/// four belong to the layers, and the splat map and the shadow map follow.
struct Ground {
    /// The largest number of layers.
    static constexpr std::size_t most_layers = 4;
    /// The index of the splat map in `Surface::textures`. Its red, green and blue are the weights of the layers in
    /// order, and the last layer gets the remainder.
    static constexpr std::size_t splat_texture = 4;
    /// The index of the baked shadow map in `Surface::textures`. Its red is the fraction of sunlight that arrives, and
    /// its green the fraction of light from the confined lights outside the rooms.
    static constexpr std::size_t shadow_texture = 5;

    /// The layers, of which the first `layer_count` are used.
    std::array<GroundLayer, most_layers> layers;
    std::size_t layer_count = 1;
    /// The area in x and z that the splat map and the shadow map cover. Their top left is at its minimum corner.
    Box area;
};

/// Tells one `Surface` from all others. A copy of a surface gets a new one, and assigning to a surface keeps its own.
class SurfaceId {
public:
    /// Makes one that no other surface of this program has had.
    SurfaceId();
    /// Used by `Scene` for a model's materials.
    void set(std::uint64_t value) { value_ = value; }
    /// These leave the other's number alone.
    SurfaceId(const SurfaceId& /*other*/) noexcept : SurfaceId() {}
    SurfaceId& operator=(const SurfaceId& /*other*/) noexcept {
        return *this;
    } // NOLINT(*-self-assignment,cert-oop54-cpp)

    /// Returns the number.
    [[nodiscard]] std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_;
};

/// A material in the form that a scene draws: either a model's material with its textures resolved, or one that a game
/// makes.
struct Surface : MaterialFactors {
    /// How the opacity is used.
    AlphaMode alpha_mode = AlphaMode::Opaque;
    /// The textures, indexed by `TextureRole`.
    std::array<SurfaceTexture, texture_role_count> textures;
    /// The terrain layers, or null for an ordinary material.
    std::shared_ptr<const Ground> ground;
    /// The extensions, or null for a plain material.
    std::shared_ptr<const SurfaceExtensions> extensions;
    /// The material's name and custom properties, by which a renderer can choose a shader.
    std::string name;
    Properties properties;
    /// Keeps the bytes that `properties` point into.
    Blob file;
    /// See `DrawMaterial::id`.
    SurfaceId id;

    /// Return the texture for a role.
    [[nodiscard]] SurfaceTexture& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const SurfaceTexture& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

} // namespace kiln
