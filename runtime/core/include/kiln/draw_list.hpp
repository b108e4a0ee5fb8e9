#pragma once

#include <memory>
#include <span>

#include "kiln/skinning.hpp"
#include "kiln/surface.hpp"

namespace kiln {

namespace detail {
struct SceneAccess;
}

/// Identifies an instance in a scene. After the instance is removed the id is stale, even if its slot is reused. It is
/// also stale in every other scene.
struct InstanceId {
    /// The instance's slot in the scene. Slots are dense, so a game can use this to index its own arrays.
    std::uint32_t index = 0;
    /// A serial number that is counted over all scenes of the program. 0 means no instance.
    std::uint32_t generation = 0;

    /// Returns false for the empty id. It does not check whether the instance still exists.
    explicit operator bool() const { return generation != 0; }
    /// Two ids are equal if they name the same instance.
    friend bool operator==(const InstanceId&, const InstanceId&) = default;
};

/// A mesh or texture that a draw list uses.
template <class Resource>
struct Drawn {
    /// The mesh or texture. A texture is null if the material has none in that role, or it is not loaded yet.
    const Resource* resource = nullptr;
    /// Identifies the content, and stays the same across frames and evictions. Use it as the key for a copy on the GPU.
    Hash id;
    /// The recent changes of a dynamic mesh or texture. Null for a cooked one.
    const ChangeLog* changes = nullptr;
};

/// A material of a draw list, with its textures loaded.
struct DrawMaterial {
    /// The material's factors and sampling settings.
    const Surface* surface = nullptr;
    /// The textures, indexed by `TextureRole`.
    std::array<Drawn<Texture>, texture_role_count> textures;
    /// The textures of the surface's extensions, indexed by `ExtensionRole`. Empty if it has no extensions.
    std::span<const Drawn<Texture>> extension_textures;
    /// The surface's name and custom properties.
    std::string_view name;
    Properties properties;
    /// A key for the renderer's own pipeline or descriptors, which is never 0. For a model's material, it is the same
    /// in every frame, scene and run, until the model's file changes. Each surface that a game makes has one of its
    /// own.
    std::uint64_t id = 0;

    /// Returns the texture for a role.
    [[nodiscard]] const Drawn<Texture>& texture(TextureRole role) const {
        return textures[static_cast<std::size_t>(role)];
    }
};

/// All visible copies of one LOD of one mesh that have the same materials. Draw it with one instanced call for each
/// material slot.
struct DrawBatch {
    /// The mesh to draw.
    Drawn<Mesh> mesh;
    /// The index of the LOD in that mesh.
    std::uint32_t lod = 0;
    /// Whether the copies' matrices have a negative determinant, so that their front faces are clockwise.
    bool mirrored = false;
    /// For each material slot of the mesh, an index into `DrawList::materials`.
    std::span<const std::uint32_t> materials;
    /// The range of this batch's copies in `DrawList::matrices`, `instances`, `first_bones` and `first_weights`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// Whether the mesh must be skinned with `DrawList::bones`.
    bool skinned = false;
    /// Whether its morph targets must be applied with `DrawList::morph_weights`, before any skinning. It is false for
    /// instances without an animator, which have the saved weights.
    bool morphed = false;
};

/// What to draw for one view, independent of any graphics API. `Scene::collect` fills it, and allocates only when the
/// list needs more room than before. The list keeps its meshes and textures in memory until it is filled again or
/// destroyed.
class DrawList {
public:
    /// Makes an empty list. Keep it from frame to frame, so that its memory is reused.
    DrawList();
    /// A draw list can be moved but not copied.
    DrawList(DrawList&& other) noexcept;
    DrawList& operator=(DrawList&& other) noexcept;
    ~DrawList();

    /// Returns the batches. Those of one mesh are adjacent, and sorted by LOD.
    [[nodiscard]] std::span<const DrawBatch> batches() const;
    /// Returns the materials that the batches refer to.
    [[nodiscard]] std::span<const DrawMaterial> materials() const;

    /// Returns the world matrix of each copy. It starts from mesh space for a rigid mesh, and from model space for a
    /// skinned one.
    [[nodiscard]] std::span<const glm::mat4> matrices() const;
    /// Returns the instance that each copy belongs to.
    [[nodiscard]] std::span<const InstanceId> instances() const;
    /// Returns, for each skinned copy, the index in `bones()` of the first of its mesh's `joint_count()` matrices.
    [[nodiscard]] std::span<const std::uint32_t> first_bones() const;
    /// Returns the skinning matrices of all skinned copies, each from mesh space to model space.
    [[nodiscard]] std::span<const glm::mat4> bones() const;

    /// Returns, for each morphed copy, the index in `morph_weights()` of the weight of its mesh's first morph target.
    [[nodiscard]] std::span<const std::uint32_t> first_weights() const;
    /// Returns the weights of the morph targets of all morphed copies.
    [[nodiscard]] std::span<const float> morph_weights() const;

    /// For motion vectors, these return what `matrices`, `bones` and `morph_weights` were at the last
    /// `Scene::end_frame`, in the same order. They are empty until that has been called. An instance that was added
    /// since has its present values.
    [[nodiscard]] std::span<const glm::mat4> previous_matrices() const;
    [[nodiscard]] std::span<const glm::mat4> previous_bones() const;
    [[nodiscard]] std::span<const float> previous_morph_weights() const;

    /// Returns the bones and the morph weights of one copy of a batch, for `deform_vertices`.
    [[nodiscard]] Deformation deformation(const DrawBatch& batch, std::size_t copy) const;

    /// Returns the number of instances in the view.
    [[nodiscard]] std::size_t visible() const;
    /// Returns the number of triangles in all batches.
    [[nodiscard]] std::uint64_t triangles() const;
    /// Returns the number of meshes and textures that were needed and still wait for `ResourceCache::pump`.
    [[nodiscard]] std::size_t pending() const;
    /// Returns the errors of the meshes and textures that failed to load. Each is reported once, and is tried again
    /// after a reload that changes anything.
    [[nodiscard]] std::span<const Error> errors() const;

    /// Internal to kiln.
    struct Storage;

private:
    friend class Scene;
    friend struct detail::SceneAccess;

    std::unique_ptr<Storage> storage_;
};

} // namespace kiln
