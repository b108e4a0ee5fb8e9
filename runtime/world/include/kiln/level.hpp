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

/// An entry of a level's `[objects]` table: a model that placements can refer to.
struct LevelObject {
    /// The object's key in that table.
    std::string_view name;
    /// The `.kmodel` file, relative to the level's file.
    std::string_view model;
    /// Whether its placements are in the collision layer `layers::solid`, and not in `layers::decoration`.
    bool solid = true;
    /// Custom properties, shared by all its placements.
    Properties properties;
};

/// One instance of an object in a level, or a marker.
struct Placement {
    /// The index of the object, or nothing for a marker, which draws nothing.
    std::optional<std::size_t> object;
    /// The placement's name, which may be empty and need not be unique.
    std::string_view name;
    /// The transform in the world.
    Transform transform;
    /// The placement's own custom properties, without its object's.
    Properties properties;
};

/// The terrain of a level.
struct LevelTerrain {
    /// The `.height.ktex` file, relative to the level's file.
    std::string_view heightmap;
    /// The terrain's layers. Its `area` is the terrain's bounding box.
    Ground ground;
    /// The texture files, in the order that `Ground` describes. A path is empty where there is none.
    std::array<std::string_view, Ground::shadow_texture + 1> textures;
};

/// An opening through which one room is seen from another, or from the outside.
struct Portal {
    /// The indices of the rooms on its two sides. Nothing stands for the outside.
    std::array<std::optional<std::size_t>, 2> rooms;
    /// Places the opening, which is the square from -0.5 to 0.5 in x and y, in the world.
    Transform transform;
    /// Whether the portal starts open. Nothing is seen through a closed one.
    bool open = true;
};

/// A particle emitter of a level.
struct LevelEmitter {
    /// The transform relative to the tag, or else to the placement, or else to the world.
    Transform transform;
    /// The index of the placement that carries the emitter, if any.
    std::optional<std::size_t> placement;
    /// The tag of that placement which it is attached to, or empty.
    std::string_view tag;
    /// If false, the emitter is only a template, from which a game starts copies.
    bool active = true;
    /// The emitter's settings, without the texture. `World::emitter_settings` returns them with it.
    EmitterSettings settings;
    /// The texture file, relative to the level's file, or empty.
    std::string_view texture;
};

/// The initial camera of a level.
struct Viewpoint {
    /// Where the camera is.
    glm::vec3 position{0.0F};
    /// The point that it looks at.
    glm::vec3 target{0.0F, 0.0F, -1.0F};
};

/// The lists of a level. Each entry of a list has an index, and may have a name.
enum class LevelList : std::uint8_t { Objects, Placements, Lights, Rooms, Portals, Emitters };

/// A view of a `.klevel` file. Copies share the file's bytes, and the names that it returns point into them. Paths are
/// relative to the level's file; see `resolve_reference`. Every index must be less than its list's `count`.
class Level {
public:
    /// Checks `file` as far as `trust` asks, and returns a view of it. Fails if it is damaged, of another kind, or from
    /// a newer kiln.
    [[nodiscard]] static Result<Level> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the bytes that this level views.
    [[nodiscard]] const Blob& file() const { return file_; }

    /// Returns the number of entries in a list.
    [[nodiscard]] std::size_t count(LevelList list) const;
    /// Returns the name of an entry, which is empty if it has none.
    [[nodiscard]] std::string_view name(LevelList list, std::size_t index) const;
    /// Returns the index of the first entry in a list with this name, or nothing.
    [[nodiscard]] std::optional<std::size_t> find(LevelList list, std::string_view name) const;

    /// Returns an entry of `LevelList::Objects`.
    [[nodiscard]] LevelObject object(std::size_t index) const;
    /// Returns an entry of `LevelList::Placements`.
    [[nodiscard]] Placement placement(std::size_t index) const;
    /// Returns an entry of `LevelList::Portals`.
    [[nodiscard]] Portal portal(std::size_t index) const;
    /// Returns an entry of `LevelList::Emitters`.
    [[nodiscard]] LevelEmitter emitter(std::size_t index) const;
    /// Returns the terrain, or nothing if the level has none.
    [[nodiscard]] std::optional<LevelTerrain> terrain() const;
    /// Returns the level's lighting. Its lights and rooms are in the order of their lists. The sky's cube map is not
    /// loaded; `sky_cube` names it.
    [[nodiscard]] Environment environment() const;
    /// Returns the path of the sky's cube map, or an empty string if the sky is a gradient.
    [[nodiscard]] std::string_view sky_cube() const;
    /// Returns the initial camera, or nothing if the level has no `[camera]`.
    [[nodiscard]] std::optional<Viewpoint> viewpoint() const;

    /// Returns the custom properties of the level as a whole.
    [[nodiscard]] Properties properties() const;
    /// Returns a placement's property. If the placement lacks it, returns its object's, and else nothing.
    [[nodiscard]] std::optional<Property> property(std::size_t placement, std::string_view name) const;
    /// Returns the first number of what `property` finds, or `otherwise` if there is no number.
    [[nodiscard]] float number(std::size_t placement, std::string_view name, float otherwise = 0.0F) const;
    /// Returns the text of what `property` finds, or an empty string if there is no text.
    [[nodiscard]] std::string_view text(std::size_t placement, std::string_view name) const;

private:
    Level(Blob file, const schema::Level* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Level* root_;
};

} // namespace kiln
