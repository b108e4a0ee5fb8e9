#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "kiln/animator.hpp"
#include "kiln/camera.hpp"
#include "kiln/draw_list.hpp"
#include "kiln/dynamic_mesh.hpp"
#include "kiln/resource_cache.hpp"

namespace kiln {

/// Settings for a `Scene`. They can be changed at any time.
struct SceneSettings {
    /// The largest error on screen, in pixels, that a LOD may have. Higher values draw fewer triangles, and 0 draws
    /// full detail.
    float pixel_error = 1.0F;
    /// From 0 to 1: how far below `pixel_error` a coarser LOD's error must be before it is selected. It prevents
    /// flicker.
    float hysteresis = 0.2F;
    /// If false, `collect` loads missing meshes and textures at once. If true, it queues them for `ResourceCache::pump`
    /// and never waits: it draws the nearest LOD that is in memory, or leaves the instance out until one is.
    bool streaming = false;
};

/// An instance's meshes at full detail in its current pose, as `Scene::geometry` returns them.
struct Geometry {
    /// One mesh of the instance.
    struct Part {
        /// The mesh.
        const Mesh* mesh = nullptr;
        /// The world matrix. It starts from mesh space for a rigid mesh, and from model space for a skinned one.
        glm::mat4 matrix{1.0F};
        /// For a skinned mesh, the skinning matrices from mesh space to model space. Empty for a rigid one.
        std::span<const glm::mat4> bones;
        /// The weights of its morph targets. Empty if it has none, or the instance has no animator.
        std::span<const float> morph_weights;
    };

    /// The instance's visible meshes.
    std::vector<Part> parts;
    /// The storage that the parts point into.
    std::vector<Handle<Mesh>> meshes;
    std::vector<glm::mat4> bones;
    std::vector<float> morph_weights;
};

/// A collision shape of an instance, as `Scene::colliders` returns it.
struct Collider {
    /// The shape, in model space at rest.
    CollisionShape shape;
    /// The matrix from there to the world, in the instance's current pose.
    glm::mat4 matrix{1.0F};
};

/// A hierarchy of instances of shared models and meshes. The scene keeps its models and animation sets in memory.
/// Meshes and textures stay only while a draw list uses them or the cache has room.
///
/// A call with a stale id changes nothing, and returns false, an empty value or an error. Several threads may call
/// `collect` at once, each with its own list. No other call may be made meanwhile, nor on two threads at once.
class Scene {
public:
    /// One material for each slot of a mesh.
    using Surfaces = std::vector<std::shared_ptr<const Surface>>;

    /// Makes an empty scene. All handles that it is given must come from `cache`, which must outlive it.
    explicit Scene(ResourceCache& cache, SceneSettings settings = {});
    /// A scene can be moved but not copied.
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    /// Returns the scene's settings, to read or change.
    [[nodiscard]] SceneSettings& settings();

    /// Reserves room for `count` instances in total, which is faster than growing step by step.
    void reserve(std::size_t count);
    /// Adds an instance of a model. An empty handle adds a group. A handle from another cache adds nothing, and returns
    /// an empty id.
    InstanceId add(const Handle<Model>& model, const Transform& transform = {}, std::string_view name = {});
    /// Adds a rigid instance of a mesh that has no model. Slots beyond the last surface use that last one, and with no
    /// surfaces the mesh is plain white. A handle from another cache adds nothing, and returns an empty id.
    InstanceId add(const Handle<Mesh>& mesh, Surfaces surfaces, const Transform& transform = {},
                   std::string_view name = {});
    /// Adds an instance of a dynamic mesh, which shows later edits. `surfaces` is used as for a cooked mesh.
    InstanceId add(const DynamicMesh& mesh, Surfaces surfaces, const Transform& transform = {},
                   std::string_view name = {});
    /// Adds an instance that draws nothing, to serve as a parent.
    InstanceId add_group(const Transform& transform = {}, std::string_view name = {});
    /// Removes an instance and all its descendants.
    bool remove(InstanceId id);

    /// Returns the number of instances, including groups.
    [[nodiscard]] std::size_t size() const;
    /// Returns whether the id names an instance of this scene.
    [[nodiscard]] bool contains(InstanceId id) const;
    /// Returns the instance with this name, or an empty id. If several have it, returns the one that has had it
    /// longest.
    [[nodiscard]] InstanceId find(std::string_view name) const;
    /// Returns an instance's name, which may be empty.
    [[nodiscard]] std::string_view name(InstanceId id) const;
    /// Renames an instance. Names need not be unique.
    bool set_name(InstanceId id, std::string_view name);
    /// Returns an instance's model, or an empty handle if it is not an instance of a model.
    [[nodiscard]] Handle<Model> model(InstanceId id) const;

    /// Returns an instance's transform relative to its parent, or to the tag that it is attached to.
    [[nodiscard]] std::optional<Transform> transform(InstanceId id) const;
    /// Sets an instance's transform relative to its parent, or to the tag that it is attached to.
    bool set_transform(InstanceId id, const Transform& transform);
    /// Returns the matrix from an instance's space to the world.
    [[nodiscard]] std::optional<glm::mat4> world_matrix(InstanceId id) const;
    /// Returns the world-space box around an instance in its current pose, not counting its children.
    [[nodiscard]] std::optional<Box> bounds(InstanceId id) const;

    /// Fills `geometry` with an instance's meshes, except those of hidden nodes, and loads them if needed. It allocates
    /// only when `geometry` needs more room than before. If some meshes fail to load, it fills in the others and
    /// returns the first error.
    Result<void> geometry(InstanceId id, Geometry& geometry) const;

    /// Fills `colliders` with an instance's collision shapes. It returns false, and leaves the list empty, if the
    /// instance collides by its `geometry` instead. It loads nothing, and ignores which nodes are hidden.
    bool colliders(InstanceId id, std::vector<Collider>& colliders) const;

    /// Returns an instance's parent, or an empty id if it has none.
    [[nodiscard]] InstanceId parent(InstanceId id) const;
    /// Returns an instance's children, in no particular order. With an empty id, returns the instances that have no
    /// parent.
    [[nodiscard]] std::vector<InstanceId> children(InstanceId id = {}) const;
    /// Moves `child` under `parent`, or to the top level if `parent` is empty. The child's transform keeps its values,
    /// and is now relative to the new parent. Fails if `parent` is the child or one of its descendants.
    Result<void> set_parent(InstanceId child, InstanceId parent);
    /// Attaches `child` to a tag of `parent` (see `Model::find_tag`), so that it follows the parent's pose without a
    /// frame of delay. Fails as `set_parent` does, or if there is no such tag.
    Result<void> attach(InstanceId child, InstanceId parent, std::string_view tag);
    /// Returns the world matrix of one of an instance's tags, in its current pose.
    [[nodiscard]] Result<glm::mat4> tag_matrix(InstanceId id, std::string_view tag) const;

    /// Shows or hides an instance. Hiding it also hides its descendants.
    bool set_visible(InstanceId id, bool visible);
    /// Returns what `set_visible` last set for this instance, regardless of its ancestors.
    [[nodiscard]] bool is_visible(InstanceId id) const;
    /// Returns whether the instance and all its ancestors are visible.
    [[nodiscard]] bool is_shown(InstanceId id) const;
    /// Shows or hides the model's nodes with this name, and their descendants, in this instance only. Nodes that
    /// the artist hid start hidden. Showing a node does not show a descendant that is hidden itself. A choice that
    /// differs from the model's wins over the clips.
    Result<void> set_node_visible(InstanceId id, std::string_view node, bool visible);
    /// Draws this instance with one of its model's material variants. An empty name restores the default materials.
    Result<void> set_variant(InstanceId id, std::string_view name);
    /// Returns a copy of a material as this instance draws it. Change it and pass it to `replace_material`.
    [[nodiscard]] Result<Surface> material(InstanceId id, std::string_view name) const;
    /// Replaces a material in this instance only. Null restores the model's own. Instances that are given the same
    /// `surface` object are batched together, and show any later change to it.
    Result<void> replace_material(InstanceId id, std::string_view name, std::shared_ptr<const Surface> surface);

    /// Returns the LOD that was last selected or set for an instance.
    [[nodiscard]] std::optional<std::size_t> lod(InstanceId id) const;
    /// Fixes an instance's LOD. A LOD number past the model's coarsest is clamped to it. `std::nullopt` returns to
    /// automatic selection by error in pixels.
    bool set_lod(InstanceId id, std::optional<std::size_t> lod);

    /// Returns an instance's animator, which is created on the first call and lives as long as the instance. For a
    /// stale id, or an instance without a model, it returns an animator whose calls all fail.
    [[nodiscard]] Animator& animator(InstanceId id);

    /// Switches to any resources that the cache has reloaded, and advances all animators by `seconds`.
    void update(float seconds);

    /// Remembers where everything is now, so that later draw lists have `previous_matrices` for motion vectors. Call it
    /// once a frame, after the last `collect` and before anything moves. A game that never does pays nothing.
    void end_frame();
    /// Gives an instance and its descendants no motion in this frame, as after a teleport.
    bool forget_motion(InstanceId id);

    /// Fills `list` with what `view` sees: it culls the instances, selects their LODs, and groups them into batches.
    void collect(const View& view, DrawList& list);
    /// Fills `list` with exactly the instances in `seen`, for a game that does its own culling. No id may appear twice.
    void collect(const View& view, std::span<const InstanceId> seen, DrawList& list);

    /// Internal to kiln.
    struct State;

private:
    friend struct detail::SceneAccess;

    std::unique_ptr<State> state_;
};

} // namespace kiln
