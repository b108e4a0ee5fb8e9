#pragma once

// What `shaders/interface.glsl` declares, as C++ has it. The structs follow std140.

#include <array>
#include <cstdint>

#include "kiln/particles.hpp"
#include "kiln/surface.hpp"

namespace kiln::render {

/// A vertex attribute's location is its number. An instance's matrix follows, and then its first bone and morph weight.
inline constexpr std::uint32_t attribute_count = 11;
inline constexpr std::uint32_t matrix_location = attribute_count;
inline constexpr std::uint32_t firsts_location = matrix_location + 4;

/// A texture's unit is its role's number. These follow.
inline constexpr std::uint32_t shadow_unit = texture_role_count;
inline constexpr std::uint32_t sky_unit = shadow_unit + 1;
/// A copy of the picture before anything transparent was drawn.
inline constexpr std::uint32_t background_unit = sky_unit + 1;
/// The extensions' textures are drawn up to the sheen's. Each has this unit plus its role's number.
inline constexpr std::uint32_t first_extension_unit = background_unit + 1;
inline constexpr std::size_t drawn_extension_count = static_cast<std::size_t>(ExtensionRole::SheenRoughness) + 1;
inline constexpr int unit_count = first_extension_unit + drawn_extension_count;

inline constexpr std::uint32_t view_block = 0;
inline constexpr std::uint32_t mesh_block = 1;
inline constexpr std::uint32_t material_block = 2;
inline constexpr std::uint32_t lighting_block = 3;
inline constexpr std::uint32_t emitter_block = 4;
inline constexpr std::uint32_t extensions_block = 5;
inline constexpr std::uint32_t bones_storage = 0;
inline constexpr std::uint32_t lights_storage = 1;
inline constexpr std::uint32_t rooms_storage = 2;
inline constexpr std::uint32_t morph_weights_storage = 3;
inline constexpr std::uint32_t morph_targets_storage = 4;

inline constexpr std::size_t most_shadow_maps = 4;
/// In one view; and as many rooms.
inline constexpr std::size_t most_lights = 256;
/// The picture is cut into this many tiles each way, and each knows the lights that reach it.
inline constexpr std::uint32_t light_tiles = 16;
/// Metres over which a room's light fades outside it.
inline constexpr float room_fade = 0.3F;

struct MeshBlock {
    std::array<glm::vec4, attribute_count> scales{};
    std::array<glm::vec4, attribute_count> offsets{};
    /// Where the two lists of the morph targets are in their buffer, in words.
    std::uint32_t morph_starts = 0;
    std::uint32_t morph_deltas = 0;
    float morph_step = 0.0F;
    float padding = 0.0F;
};

struct MaterialBlock {
    struct Sampling {
        glm::vec3 u_row{0.0F};
        float uv_set = 0.0F;
        glm::vec3 v_row{0.0F};
        /// For a colour, 1 where the shader must decode sRGB, since the format cannot.
        float channel = 0.0F;
    };

    struct Layer {
        glm::vec3 color{0.0F};
        /// Of its texture, a metre.
        float repeats = 0.0F;
        glm::vec2 slope{0.0F};
        glm::vec2 height{0.0F};
        float fade = 0.0F;
        glm::vec3 padding{0.0F};
    };

    glm::vec4 base_color;
    glm::vec3 emissive;
    float cutoff;
    glm::vec3 specular;
    float normal_scale;
    float metallic;
    float roughness;
    float occlusion_strength;
    float padding = 0.0F;
    std::array<Sampling, texture_role_count> samplings{};
    /// The least x and z, and one over the size in each.
    glm::vec4 ground_area{0.0F};
    std::array<Layer, Ground::most_layers> layers{};
};

struct ExtensionsBlock {
    /// The reflectance of the dielectric when it faces the camera, before its texture and its strength.
    glm::vec3 reflectance;
    float specular_strength;
    /// The fraction of each colour that is absorbed in a metre of the volume, as an exponent.
    glm::vec3 absorption;
    float transmission;
    glm::vec3 sheen_color;
    float sheen_roughness;
    float thickness;
    float ior;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    glm::vec3 padding{0.0F};
    std::array<MaterialBlock::Sampling, drawn_extension_count> samplings{};
};

struct LightingBlock {
    /// From the world to the shadow maps' texture.
    std::array<glm::mat4, most_shadow_maps> shadow_matrices{};
    /// For each map: the depth in the view at which it ends, and the metres of one texel.
    glm::vec4 shadow_ends{0.0F};
    glm::vec4 shadow_texels{0.0F};
    /// The ambient light on a surface, as factors of 1, x, y, z, xy, yz, xz, x² - y² and 3z² - 1 of its normal.
    std::array<glm::vec4, 9> ambient{};
    /// The camera's axes. The first two reach the picture's edge at a depth of one metre.
    glm::vec3 right{0.0F};
    float tiles_per_pixel_x = 0.0F;
    glm::vec3 up{0.0F};
    float tiles_per_pixel_y = 0.0F;
    glm::vec3 forward{0.0F};
    float parallel = 0.0F;
    glm::vec3 eye{0.0F};
    float exposure = 1.0F;
    glm::vec3 to_sun{0.0F};
    float shadow_distance = 0.0F;
    glm::vec3 sun_color{0.0F};
    float sky_share = 0.0F;
    glm::vec3 zenith{0.0F};
    float fog_start = 0.0F;
    glm::vec3 horizon{0.0F};
    /// Its growth a metre; 0 for no fog.
    float fog_rate = 0.0F;
    glm::vec3 ground{0.0F};
    float fog_sky_height = 0.0F;
    glm::vec3 fog_color{0.0F};
    /// The room that the eye is in, and its fog; or the fog outside.
    float eye_is_indoors = 0.0F;
    glm::vec3 eye_room_low{0.0F};
    float eye_fog_start = 0.0F;
    glm::vec3 eye_room_high{0.0F};
    float eye_fog_rate = 0.0F;
    glm::vec4 eye_fog_color{0.0F};
    /// The cosine and the sine of the sky's rotation.
    glm::vec4 sky_turn{1.0F, 0.0F, 0.0F, 0.0F};
};

struct EmitterBlock {
    std::array<glm::vec4, EmitterSettings::most_keys> colors{};
    /// In x.
    std::array<glm::vec4, EmitterSettings::most_keys> sizes{};
    /// Of those two.
    glm::vec4 last_keys{0.0F};
};

/// In rows from the bottom; a bit for each light, or each room, that reaches the tile.
using Tiles = std::array<std::array<std::uint32_t, most_lights / 32>, std::size_t{light_tiles} * light_tiles>;

enum class Confinement : std::int32_t { None, Outside, Room };

struct LightsStorage {
    struct Light {
        glm::vec3 position;
        float range;
        glm::vec3 color;
        Confinement confinement;
        glm::vec4 room_low;
        glm::vec4 room_high;
    };

    std::array<Light, most_lights> lights;
    Tiles tiles;
};

struct RoomsStorage {
    struct Room {
        glm::vec3 low;
        float fog_start;
        glm::vec3 high;
        float fog_rate;
        glm::vec4 ambient;
        glm::vec4 fog_color;
    };

    std::array<Room, most_lights> rooms;
    Tiles tiles;
};

} // namespace kiln::render
