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

/// An emitter as it is seen, for a renderer.
struct DrawnEmitter {
    const Emitter* emitter = nullptr;
    /// Empty for a soft dot.
    Handle<Texture> texture;
    Box bounds;
};

/// A scene with all that a level adds to it: terrain, light, rooms and particles. It keeps the scene's instances in a
/// quadtree, for culling and collision, whoever adds or moves them. One thread uses it at a time, and the cache must
/// outlive it.
class World {
public:
    /// An empty one.
    explicit World(ResourceCache& cache, SceneSettings settings = {});
    /// Loads the level's models, heights and sky. Meshes and textures come as they are seen.
    [[nodiscard]] static Result<World> load(ResourceCache& cache, std::string_view name, SceneSettings settings = {});
    /// The same of a level that is not in the mounts. Its references are resolved as if it had that name there.
    [[nodiscard]] static Result<World> load(ResourceCache& cache, const Level& level, std::string_view name,
                                            SceneSettings settings = {});
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Null for an empty one.
    [[nodiscard]] const Level* level() const;
    /// Placements have their names in it. The terrain's chunks are there too, under one group with no name.
    [[nodiscard]] Scene& scene();
    /// The instance of a placement, by its number in the level, and the other way round.
    [[nodiscard]] InstanceId instance(std::size_t placement) const;
    [[nodiscard]] std::optional<std::size_t> placement(InstanceId id) const;
    /// One more of an object in the level's manifest, which need not have been placed there.
    Result<InstanceId> add_object(std::string_view name, const Transform& transform = {});
    /// Around the terrain and all that is shown.
    [[nodiscard]] Box bounds();

    /// To change as a game likes. Culling goes by the rooms as the level had them.
    [[nodiscard]] Environment& environment();

    /// Null if there is none.
    [[nodiscard]] const Terrain* terrain() const;
    /// Puts one in, or replaces it. A null surface keeps the one that there is. A surface's `ground` blends its
    /// textures.
    void set_terrain(const Terrain& terrain, std::shared_ptr<const Surface> surface = nullptr);
    /// As `Terrain::set_heights`. Placements and baked shadows stay as they are.
    Result<void> set_heights(const Region& region, std::span<const std::uint16_t> values);

    /// By its number in the level; nothing outside.
    [[nodiscard]] std::optional<std::size_t> room_at(const glm::vec3& point);
    /// Of all portals of that name. A shut one only stops sight; what stops a body is the door that a game shows there.
    Result<void> set_portal_open(std::string_view name, bool open);
    /// Off, all that is in the view is drawn, as for a look into rooms that have no roof.
    void set_portal_culling(bool on);

    /// Of one of the level's emitters, with its texture.
    [[nodiscard]] Result<EmitterSettings> emitter_settings(std::string_view name) const;
    /// It is an instance that draws nothing itself: move it, hide it, attach it to a tag or remove it through the
    /// scene.
    InstanceId add_emitter(EmitterSettings settings, const Transform& transform = {}, std::string_view name = {});
    /// The same, and it is removed once it has finished. The count of effects before it is added to its seed.
    InstanceId add_effect(EmitterSettings settings, const Transform& transform = {});
    /// Null for any other instance. It lasts as long as the instance.
    [[nodiscard]] Emitter* emitter(InstanceId id);

    /// Of that instance alone.
    bool set_layers(InstanceId id, std::uint32_t layers);
    /// These go by bounds and then by triangles, at full detail and in the present pose. They load the meshes that they
    /// need. If one cannot be loaded, its instance's bounding box is hit in its place, and `collision_errors` says why.
    [[nodiscard]] std::optional<Hit> raycast(const Ray& ray, const Filter& filter = {});
    /// The first thing that the cuboid meets on its way. One that it overlaps at the start is met at once, with the
    /// shortest way out as the normal, unless the motion does not lead further in.
    [[nodiscard]] std::optional<Hit> sweep(const Cuboid& cuboid, const glm::vec3& motion, const Filter& filter = {});
    /// All that it touches; the terrain is among them as an empty id. They last until the next call of this.
    [[nodiscard]] std::span<const InstanceId> overlaps(const Cuboid& cuboid, const Filter& filter = {});
    /// Whether there is any such.
    [[nodiscard]] bool touches(const Cuboid& cuboid, const Filter& filter = {});

    /// Why queries have used bounding boxes in place of meshes: one error for each file, until the cache reloads.
    [[nodiscard]] std::span<const Error> collision_errors() const;

    /// Updates the scene, and then the emitters.
    void update(float seconds);

    /// What a camera sees through the portals, with the terrain's chunks among the instances. Those are fitted to the
    /// view, so draw the list before another view that chooses LODs is collected.
    void collect(const View& view, DrawList& list);
    /// The emitters that the last `collect` saw, farthest first. They last until the next `collect` or `update`, or
    /// until an instance is removed.
    [[nodiscard]] std::span<const DrawnEmitter> drawn_emitters() const;
    /// All that is in a view, whatever the portals, with the terrain as the last `collect` had it: for a shadow map.
    void collect_all(const View& view, DrawList& list);

    struct State;

private:
    std::unique_ptr<State> state_;
};

} // namespace kiln
