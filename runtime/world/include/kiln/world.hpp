#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kiln/collision.hpp"
#include "kiln/level.hpp"
#include "kiln/scene.hpp"
#include "kiln/terrain.hpp"

namespace kiln {

/// A visible particle emitter, for a renderer to draw.
struct DrawnEmitter {
    /// The emitter, with its particles and settings.
    const Emitter* emitter = nullptr;
    /// The particles' texture. If it is empty, draw soft dots.
    Handle<Texture> texture;
    /// The box around the particles, in the world.
    Box bounds;
};

/// A scene together with what a level adds: terrain, lighting, rooms and particles. It keeps all instances of its scene
/// in a quadtree for culling and collision, including those that the game adds or moves. Not thread-safe. The cache
/// must outlive it.
class World {
public:
    /// Makes an empty world, with no level.
    explicit World(ResourceCache& cache, SceneSettings settings = {});
    /// Loads a `.klevel` with its models, heights and sky. Meshes and textures are loaded later, when they are first
    /// seen.
    [[nodiscard]] static Result<World> load(ResourceCache& cache, std::string_view name, SceneSettings settings = {});
    /// Loads a level that is not in the mounts. Its references are resolved as if it were the file `name` there.
    [[nodiscard]] static Result<World> load(ResourceCache& cache, const Level& level, std::string_view name,
                                            SceneSettings settings = {});
    /// A world can be moved but not copied.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Returns the level that was loaded, or null for a world that was made empty.
    [[nodiscard]] const Level* level() const;
    /// Returns the scene. Each placement is an instance with the placement's name. The terrain's chunks are instances
    /// too, under one unnamed group.
    [[nodiscard]] Scene& scene();
    /// Returns the instance of a placement, given its index in the level.
    [[nodiscard]] InstanceId instance(std::size_t placement) const;
    /// Returns the index in the level of an instance's placement, or nothing if the instance is not a placement.
    [[nodiscard]] std::optional<std::size_t> placement(InstanceId id) const;
    /// Adds an instance of an object from the level's `[objects]` table, even of one that the level never places.
    Result<InstanceId> add_object(std::string_view name, const Transform& transform = {});
    /// Returns the box around the terrain and all visible instances.
    [[nodiscard]] Box bounds();

    /// Returns the lighting, which a game may change. Portal culling still uses the rooms as the level defined them.
    [[nodiscard]] Environment& environment();

    /// Returns the terrain, or null if there is none.
    [[nodiscard]] const Terrain* terrain() const;
    /// Adds or replaces the terrain. A null `surface` keeps the current material. To blend several textures, give the
    /// surface a `ground`.
    void set_terrain(const Terrain& terrain, std::shared_ptr<const Surface> surface = nullptr);
    /// Returns the terrain's material. To change it, give `set_terrain` a changed copy.
    [[nodiscard]] const Surface& terrain_surface() const;
    /// Changes the terrain's heights, as `Terrain::set_heights` does. Placements and baked shadows do not follow.
    Result<void> set_heights(const Region& region, std::span<const std::uint16_t> values);

    /// Returns the index of the room that contains a point, or nothing if the point is outside all rooms.
    [[nodiscard]] std::optional<std::size_t> room_at(const glm::vec3& point);
    /// Opens or closes all portals with this name. A closed portal blocks only visibility; to block movement, place a
    /// solid door there.
    Result<void> set_portal_open(std::string_view name, bool open);
    /// Turns portal culling on or off. With it off, everything in the view is drawn, which suits a look from above into
    /// rooms with no roof.
    void set_portal_culling(bool on);

    /// Returns the settings of the level's emitter with this name, including its texture.
    [[nodiscard]] Result<EmitterSettings> emitter_settings(std::string_view name) const;
    /// Adds a particle emitter as an instance of the scene. Use the scene to move, hide, attach or remove it.
    InstanceId add_emitter(EmitterSettings settings, const Transform& transform = {}, std::string_view name = {});
    /// Adds an emitter that removes itself when it has finished. The number of earlier effects is added to its seed, so
    /// that no two look alike.
    InstanceId add_effect(EmitterSettings settings, const Transform& transform = {});
    /// Returns an instance's emitter, or null if it is not one. The pointer stays valid as long as the instance.
    [[nodiscard]] Emitter* emitter(InstanceId id);

    /// Sets the collision layers of one instance. Its children are not affected.
    bool set_layers(InstanceId id, std::uint32_t layers);
    /// Returns the nearest triangle that a ray hits, or nothing.
    ///
    /// This and the three queries below test bounding boxes first, and then triangles at full detail in the current
    /// pose. They load the meshes that they need. If a mesh fails to load, its instance's bounding box is hit instead,
    /// and `collision_errors` says why.
    [[nodiscard]] std::optional<Hit> raycast(const Ray& ray, const Filter& filter = {});
    /// Moves a cuboid along `motion`, and returns the first thing that it meets. Something that it overlaps at the
    /// start is hit at distance 0, with the shortest way out as the normal, unless the motion does not lead deeper into
    /// it.
    [[nodiscard]] std::optional<Hit> sweep(const Cuboid& cuboid, const glm::vec3& motion, const Filter& filter = {});
    /// Returns all instances that a cuboid touches, with an empty id for the terrain. The span is valid until the next
    /// call of this function.
    [[nodiscard]] std::span<const InstanceId> overlaps(const Cuboid& cuboid, const Filter& filter = {});
    /// Returns whether a cuboid touches anything.
    [[nodiscard]] bool touches(const Cuboid& cuboid, const Filter& filter = {});

    /// Returns why queries have used bounding boxes in place of meshes: one error for each file, kept until the cache
    /// reloads.
    [[nodiscard]] std::span<const Error> collision_errors() const;

    /// Advances the scene and then the emitters by `seconds`.
    void update(float seconds);

    /// Fills `list` with what `view` sees through the portals, including the terrain's chunks. The chunks' detail is
    /// fitted to this view, so draw the list before collecting another view that selects LODs.
    void collect(const View& view, DrawList& list);
    /// Returns the emitters that the last `collect` saw, farthest first. The span is valid until the next `collect` or
    /// `update`, or until an instance is removed.
    [[nodiscard]] std::span<const DrawnEmitter> drawn_emitters() const;
    /// Fills `list` with everything in `view`, ignoring portals, with the terrain at the detail of the last `collect`.
    /// Use it for shadow maps.
    void collect_all(const View& view, DrawList& list);

    /// Internal to kiln.
    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace kiln
