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

struct SceneSettings {
    /// Pixels by which a LOD may differ from the full model. More draws fewer triangles; 0 draws full detail.
    float pixel_error = 1.0F;
    /// From 0 to 1: how far under that a coarser LOD must be before it is taken.
    float hysteresis = 0.2F;
    /// Off, `collect` loads what it lacks. On, it asks the cache's `pump` for that and never waits: the nearest LOD in
    /// memory stands in, and with none the instance is not drawn yet.
    bool streaming = false;
};

/// An instance's meshes at full detail, as it is posed.
struct Geometry {
    struct Part {
        const Mesh* mesh = nullptr;
        /// To the world: from the mesh's space if it is rigid, and from the model's if it is skinned.
        glm::mat4 matrix{1.0F};
        /// Of a skinned one, from the mesh's space to the model's.
        std::span<const glm::mat4> bones;
    };

    std::vector<Part> parts;
    /// What those point into.
    std::vector<Handle<Mesh>> meshes;
    std::vector<glm::mat4> bones;
};

/// Instances of shared models and meshes. It holds their models and sets in memory; meshes and textures stay only while
/// a draw list names them or the cache has room. Handles must be from its cache, which must outlive it.
///
/// A call with a stale id changes nothing, and returns false, nothing, or an error. One thread uses a scene at a time.
class Scene {
public:
    using Surfaces = std::vector<std::shared_ptr<const Surface>>;

    explicit Scene(ResourceCache& cache, SceneSettings settings = {});
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    [[nodiscard]] SceneSettings& settings();

    /// Makes room for so many instances in all, which is quicker than growing to it.
    void reserve(std::size_t count);
    /// With an empty handle it is as `add_group`. With a handle from another cache it adds nothing, and returns an
    /// empty id; so does the next function.
    InstanceId add(const Handle<Model>& model, const Transform& transform = {}, std::string_view name = {});
    /// A mesh with no model, drawn rigid. Slots past the last surface get that one; with none they are plain white.
    InstanceId add(const Handle<Mesh>& mesh, Surfaces surfaces, const Transform& transform = {},
                   std::string_view name = {});
    InstanceId add(const DynamicMesh& mesh, Surfaces surfaces, const Transform& transform = {},
                   std::string_view name = {});
    /// An instance that draws nothing, to be a parent.
    InstanceId add_group(const Transform& transform = {}, std::string_view name = {});
    /// With all its children.
    bool remove(InstanceId id);

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool contains(InstanceId id) const;
    /// Of those with that name, the one that has had it longest; or none.
    [[nodiscard]] InstanceId find(std::string_view name) const;
    [[nodiscard]] std::string_view name(InstanceId id) const;
    bool set_name(InstanceId id, std::string_view name);
    /// Empty unless it is an instance of a model.
    [[nodiscard]] Handle<Model> model(InstanceId id) const;

    /// In its parent, or in its parent's tag.
    [[nodiscard]] std::optional<Transform> transform(InstanceId id) const;
    bool set_transform(InstanceId id, const Transform& transform);
    [[nodiscard]] std::optional<glm::mat4> world_matrix(InstanceId id) const;
    /// In the world, around it as it is posed, without its children.
    [[nodiscard]] std::optional<Box> bounds(InstanceId id) const;

    /// Without its hidden nodes. It loads the meshes, and allocates only where `geometry` needs more room than before.
    /// If some cannot be loaded, it has the others, and the error is the first one's.
    Result<void> geometry(InstanceId id, Geometry& geometry) const;

    [[nodiscard]] InstanceId parent(InstanceId id) const;
    /// In no order. With no id, those that have no parent.
    [[nodiscard]] std::vector<InstanceId> children(InstanceId id = {}) const;
    /// The child keeps its transform, which now counts from that parent, or with none from the world. Fails if the
    /// parent is the child or under it.
    Result<void> set_parent(InstanceId child, InstanceId parent);
    /// The same, at one of the parent's tags, as `Model::find_tag` has them. The child follows each pose at once.
    Result<void> attach(InstanceId child, InstanceId parent, std::string_view tag);
    /// Where a tag is in the world.
    [[nodiscard]] Result<glm::mat4> tag_matrix(InstanceId id, std::string_view tag) const;

    /// With its children.
    bool set_visible(InstanceId id, bool visible);
    /// As it was set, whatever its parents are.
    [[nodiscard]] bool is_visible(InstanceId id) const;
    /// Whether it and all above it are visible.
    [[nodiscard]] bool is_shown(InstanceId id) const;
    /// Hides or shows the nodes of that name, with all under them, in this instance alone.
    Result<void> set_node_visible(InstanceId id, std::string_view node, bool visible);
    /// A copy of a material as this instance draws it, to change and pass to `replace_material`.
    [[nodiscard]] Result<Surface> material(InstanceId id, std::string_view name) const;
    /// In this instance alone; null puts the model's own back. Instances that are given the same object are drawn
    /// together, and show any later change to it.
    Result<void> replace_material(InstanceId id, std::string_view name, std::shared_ptr<const Surface> surface);

    /// As it was last chosen or set.
    [[nodiscard]] std::optional<std::size_t> lod(InstanceId id) const;
    /// One past the model's last is its last. With nothing, it is chosen again by its error in pixels.
    bool set_lod(InstanceId id, std::optional<std::size_t> lod);

    /// It is made on the first call, and lasts as long as the instance. For an id that is stale or of no model, it is
    /// one whose calls all fail.
    [[nodiscard]] Animator& animator(InstanceId id);

    /// Takes up what the cache has reloaded, and moves all animators on.
    void update(float seconds);

    /// Culls, chooses LODs, and groups what is left.
    void collect(const View& view, DrawList& list);
    /// The same for a game that culls by itself: of just these instances, each of which is named once.
    void collect(const View& view, std::span<const InstanceId> seen, DrawList& list);

    struct State;

private:
    friend struct detail::SceneAccess;

    std::unique_ptr<State> state_;
};

} // namespace kiln
