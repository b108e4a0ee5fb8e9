#pragma once

#include <memory>
#include <span>
#include <string>

#include "kiln/change_log.hpp"
#include "kiln/mesh.hpp"

namespace kiln {

/// The size and the attributes of a new `DynamicMesh`. Neither can be changed later.
struct DynamicMeshSettings {
    /// The capacity in vertices and in indices. Give a mesh that varies its largest size, and draw a part of it with
    /// `DynamicMesh::set_range`.
    std::uint32_t vertices = 0;
    std::uint32_t indices = 0;
    /// The number of material slots, at least 1. At the start, slot 0 draws all indices.
    std::uint32_t slots = 1;
    /// The attributes that the mesh has besides positions and normals.
    bool tangents = false;
    bool uvs = false;
    bool second_uvs = false;
    bool colors = false;
};

/// A rigid mesh with one LOD, which a game creates and edits at run time. It is not in any cache: copies share the
/// data, which is freed with the last of them. Do not edit it while it is being drawn.
class DynamicMesh {
public:
    /// Creates a mesh whose colours are white and whose other values are zero. Fails if it would exceed 2 GiB.
    [[nodiscard]] static Result<DynamicMesh> create(const DynamicMeshSettings& settings);
    /// Creates an editable copy of one LOD of a mesh, without its joints and weights.
    [[nodiscard]] static Result<DynamicMesh> copy_of(const Mesh& mesh, std::size_t lod = 0);

    /// Each `edit_` function returns a writable span of up to `count` vertices from `first`, and marks them as changed.
    /// The span is empty if the mesh lacks that attribute. Finish writing before the mesh is next used, and call the
    /// function again for each later change.
    [[nodiscard]] std::span<glm::vec3> edit_positions(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec3> edit_normals(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec4> edit_tangents(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec2> edit_uvs(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec2> edit_second_uvs(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec4> edit_colors(std::size_t first = 0, std::size_t count = SIZE_MAX);

    /// Overwrites the indices from position `first`. Fails, and changes nothing, if they do not fit or one of them is
    /// not less than the vertex count.
    Result<void> set_indices(std::span<const std::uint32_t> indices, std::size_t first = 0);
    /// Sets which indices a material slot draws. Fails unless the range is whole triangles inside the index buffer.
    Result<void> set_range(std::size_t slot, IndexRange range);

    /// Returns a view of the mesh with all edits so far, and with its bounds brought up to date.
    [[nodiscard]] const Mesh& mesh() const;
    /// Returns the log of recent edits, which lets a renderer upload only those.
    [[nodiscard]] const ChangeLog& changes() const;
    /// Returns a key that is unique to this mesh. It serves the purpose that a cooked mesh's hash does.
    [[nodiscard]] Hash id() const;

    /// Writes the mesh as an ordinary `.kmesh`. Fails if the slots' ranges overlap so much that together they have more
    /// indices than the mesh.
    Result<void> save(const std::string& path) const;

private:
    struct State;
    explicit DynamicMesh(std::shared_ptr<State> state) : state_(std::move(state)) {}

    template <class Value>
    std::span<Value> edit(Attribute attribute, std::size_t first, std::size_t count);

    std::shared_ptr<State> state_;
};

} // namespace kiln
