#pragma once

#include <memory>
#include <span>

#include "kiln/mesh.hpp"
#include "kiln/surface.hpp"

namespace kiln {

namespace detail {
struct SceneAccess;
}

/// An instance in a scene. Once that is removed the id is stale, whatever takes its place. It is also stale
/// in every other scene.
struct InstanceId {
    std::uint32_t index = 0;
    /// A serial number that is counted over all scenes of the program; 0 for none.
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    friend bool operator==(const InstanceId&, const InstanceId&) = default;
};

/// A mesh or a texture that a draw list names.
template <class Resource>
struct Drawn {
    /// For a texture, null if there is none or it is not in memory yet.
    const Resource* resource = nullptr;
    /// The same for the same content, from frame to frame and through evictions: the key for a copy on a GPU.
    Hash id;
    /// Null unless it is dynamic.
    const ChangeLog* changes = nullptr;
};

struct DrawMaterial {
    const Surface* surface = nullptr;
    /// By role.
    std::array<Drawn<Texture>, texture_role_count> textures;
};

/// Copies of one LOD of one mesh that have the same materials: one instanced draw for each slot.
struct DrawBatch {
    Drawn<Mesh> mesh;
    std::uint32_t lod = 0;
    /// Their matrices turn space inside out, so their front faces are the clockwise ones.
    bool mirrored = false;
    /// For each slot of the mesh, an index into the list's materials.
    std::span<const std::uint32_t> materials;
    /// Where its copies are among the list's matrices, instances and first bones.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    bool skinned = false;
};

/// What there is to draw, free of any graphics API. `Scene::collect` fills it, and allocates only where it needs more
/// room than before. All that it names stays in memory until it is filled again or destroyed.
class DrawList {
public:
    DrawList();
    DrawList(DrawList&& other) noexcept;
    DrawList& operator=(DrawList&& other) noexcept;
    ~DrawList();

    /// Those of one mesh follow each other, by LOD.
    [[nodiscard]] std::span<const DrawBatch> batches() const;
    [[nodiscard]] std::span<const DrawMaterial> materials() const;

    /// These three have an entry for each copy. A matrix takes it to the world: from the mesh's space if it is rigid,
    /// and from the model's if it is skinned.
    [[nodiscard]] std::span<const glm::mat4> matrices() const;
    [[nodiscard]] std::span<const InstanceId> instances() const;
    /// For a skinned copy, where its mesh's `joint_count()` bones start.
    [[nodiscard]] std::span<const std::uint32_t> first_bones() const;
    /// From a mesh's space to its model's.
    [[nodiscard]] std::span<const glm::mat4> bones() const;

    /// Instances in the view, and the triangles of all batches.
    [[nodiscard]] std::size_t visible() const;
    [[nodiscard]] std::uint64_t triangles() const;
    /// Meshes and textures that were wanted and wait for `pump`.
    [[nodiscard]] std::size_t pending() const;
    /// Of those that were wanted and failed. Each is given once, and tried again after a reload that changes anything.
    [[nodiscard]] std::span<const Error> errors() const;

    struct Storage;

private:
    friend class Scene;
    friend struct detail::SceneAccess;

    std::unique_ptr<Storage> storage_;
};

} // namespace kiln
