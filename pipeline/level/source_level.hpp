#pragma once

// A level as its file has it. `fields.cpp` has each member's key and range.

#include <optional>
#include <string>
#include <vector>

#include "kiln/level.hpp"
#include "kiln/terrain.hpp"
#include "source/source_material.hpp"

namespace kiln::pipeline {

/// What the editor adds to a file's name for its recovery copy. Such a file is never a source.
inline constexpr std::string_view recovery_suffix = ".unsaved";

/// Where the file names a file, or another of its own entries.
struct NamedReference {
    /// Empty for none.
    std::string text;
    std::size_t line = 0;
    /// Once it is found: the file's name in the tree, or the entry's number.
    std::string file;
    std::optional<std::size_t> entry;
};

/// The fields of every entry that has a position in the level.
struct PlacedEntry {
    std::size_t line = 0;
    std::string name;
    glm::vec3 position{0.0F};
    /// Degrees about X, then Y, then Z.
    glm::vec3 rotation{0.0F};
    /// Its y then counts from the terrain.
    bool on_ground = false;
};

struct SourceObject {
    std::string name;
    NamedReference model;
    bool solid = true;
    /// Whether it is in the baked shadows.
    bool shadows = true;
    std::vector<SourceProperty> properties;
};

struct SourcePlacement : PlacedEntry {
    NamedReference object;
    glm::vec3 scale{1.0F};
    std::vector<SourceProperty> properties;
};

struct SourceLayer : GroundLayer {
    NamedReference texture;
    std::size_t line = 0;
};

struct SourceTerrain {
    NamedReference heightmap;
    /// The middle of its base.
    glm::vec3 position{0.0F};
    glm::vec3 size{0.0F};
    NamedReference splat;
    bool shadows = true;
    /// Texels along the longer side of the baked map; 0 to go by the terrain's size.
    std::uint32_t shadow_size = 0;
    std::vector<SourceLayer> layers;
};

struct SourceSun : Sun {
    float intensity = 1.0F;
    /// Degrees from its centre to its edge.
    float softness = 1.0F;
};

struct SourceSky : Sky {
    NamedReference cube_name;
};

struct SourceLight : PlacedEntry {
    glm::vec3 color{1.0F};
    float intensity = 1.0F;
    float range = 10.0F;
    /// In metres. A larger one has softer shadows, and nothing inside it casts any.
    float radius = 0.3F;
    bool confined = true;
};

/// A room. Its position is the middle of its floor.
struct SourceRoom : PlacedEntry {
    glm::vec3 size{0.0F};
    glm::vec3 ambient = Room().ambient;
    Fog fog{.color = glm::vec3(0.0F)};
};

/// An opening between rooms. Its position is the middle of its sill.
struct SourcePortal : PlacedEntry {
    NamedReference from;
    NamedReference to;
    glm::vec2 size{0.0F};
    bool open = true;
};

struct SourceEmitter : PlacedEntry {
    NamedReference like;
    /// A placement by its name, and one of that one's tags.
    NamedReference on;
    NamedReference tag;
    bool active = true;
    NamedReference texture;
    /// With a seed of 0, it has one that follows from its position.
    EmitterSettings settings{.seed = 0};
};

struct SourceLevel {
    std::vector<SourceObject> objects;
    std::vector<SourcePlacement> placements;
    std::vector<SourceLight> lights;
    std::vector<SourceRoom> rooms;
    std::vector<SourcePortal> portals;
    std::vector<SourceEmitter> emitters;
    std::optional<SourceTerrain> terrain;
    SourceSun sun;
    SourceSky sky;
    Fog fog;
    std::optional<Viewpoint> camera;
    float exposure = 1.0F;
    std::vector<SourceProperty> properties;
    /// 0 for a table that is not there.
    std::size_t sun_line = 0;
    std::size_t fog_line = 0;
};

/// Returns a box of that size, whose base has its middle at `position`.
[[nodiscard]] inline Box standing_box(const glm::vec3& position, const glm::vec3& size) {
    const glm::vec3 low = position - glm::vec3(size.x / 2, 0.0F, size.z / 2);
    return {low, low + size};
}

/// Reads a level file's content, and finds the entries that it mentions. Every mistake is an error with its line.
[[nodiscard]] SourceLevel parse_level(std::string_view content, Diagnostics& diagnostics);

/// Returns where an entry is in the world, without any scale. `terrain` may be null.
[[nodiscard]] Transform transform_of(const PlacedEntry& spot, const Terrain* terrain);

} // namespace kiln::pipeline
