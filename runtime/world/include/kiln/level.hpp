#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "kiln/cooked_file.hpp"
#include "kiln/environment.hpp"
#include "kiln/material.hpp"
#include "kiln/particles.hpp"
#include "kiln/surface.hpp"

namespace kiln {

namespace schema {
struct Level;
}

/// An entry of a level's manifest.
struct LevelObject {
    std::string_view name;
    std::string_view model;
    bool solid = true;
    Properties properties;
};

struct Placement {
    /// Nothing for a marker, which draws nothing.
    std::optional<std::size_t> object;
    std::string_view name;
    /// In the world.
    Transform transform;
    Properties properties;
};

struct LevelTerrain {
    std::string_view heightmap;
    /// Its area is the terrain's bounds.
    Ground ground;
    /// As a `Ground` has them; empty for none.
    std::array<std::string_view, Ground::shadow_texture + 1> textures;
};

/// An opening through which one room is seen from another, or from the outside.
struct Portal {
    /// Rooms by their numbers; nothing for the outside.
    std::array<std::optional<std::size_t>, 2> rooms;
    /// It places the square from -0.5 to 0.5 in x and y.
    Transform transform;
    bool open = true;
};

struct LevelEmitter {
    /// In the world, or in the placement that it is on, or in that one's tag.
    Transform transform;
    std::optional<std::size_t> placement;
    std::string_view tag;
    /// Off, it is there for a game to start copies of.
    bool active = true;
    /// Without its texture, which is this; `World::emitter_settings` has both.
    EmitterSettings settings;
    std::string_view texture;
};

/// Where a level is first seen from.
struct Viewpoint {
    glm::vec3 position{0.0F};
    glm::vec3 target{0.0F, 0.0F, -1.0F};
};

/// The lists of a level, whose entries have numbers and may have names.
enum class LevelList : std::uint8_t { Objects, Placements, Lights, Rooms, Portals, Emitters };

/// A view of a `.klevel`. Copies share the bytes, and the names that it returns point into them. Paths are relative to
/// the level's file; see `resolve_reference`.
class Level {
public:
    [[nodiscard]] static Result<Level> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Blob& file() const { return file_; }

    [[nodiscard]] std::size_t count(LevelList list) const;
    /// Empty for one that has none.
    [[nodiscard]] std::string_view name(LevelList list, std::size_t index) const;
    /// The first of that name.
    [[nodiscard]] std::optional<std::size_t> find(LevelList list, std::string_view name) const;

    [[nodiscard]] LevelObject object(std::size_t index) const;
    [[nodiscard]] Placement placement(std::size_t index) const;
    [[nodiscard]] Portal portal(std::size_t index) const;
    [[nodiscard]] LevelEmitter emitter(std::size_t index) const;
    [[nodiscard]] std::optional<LevelTerrain> terrain() const;
    /// With the lights and the rooms by their numbers, and without the sky's cube, which is this or empty.
    [[nodiscard]] Environment environment() const;
    [[nodiscard]] std::string_view sky_cube() const;
    [[nodiscard]] std::optional<Viewpoint> viewpoint() const;

    /// The level's own.
    [[nodiscard]] Properties properties() const;
    /// A placement's own, or else its object's.
    [[nodiscard]] std::optional<Property> property(std::size_t placement, std::string_view name) const;
    /// Its first number, and its text. Where it has none they are `otherwise`, and empty.
    [[nodiscard]] float number(std::size_t placement, std::string_view name, float otherwise = 0.0F) const;
    [[nodiscard]] std::string_view text(std::size_t placement, std::string_view name) const;

private:
    Level(Blob file, const schema::Level* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Level* root_;
};

} // namespace kiln
