#pragma once

#include <memory>
#include <span>
#include <string>

#include "kiln/change_log.hpp"
#include "kiln/mesh.hpp"

namespace kiln {

struct DynamicMeshSettings {
    /// The room that it has. A mesh that varies is made as large as it can get, and draws less with `set_range`.
    std::uint32_t vertices = 0;
    std::uint32_t indices = 0;
    /// Material slots, at least 1. At first the first has all the indices.
    std::uint32_t slots = 1;
    /// Beside positions and normals.
    bool tangents = false;
    bool uvs = false;
    bool second_uvs = false;
    bool colors = false;
};

/// A rigid mesh of one LOD that a game makes and changes. It is outside any cache: copies share it, and it goes with
/// the last of them. Do not change it while it is being drawn.
class DynamicMesh {
public:
    /// All zeros, but for white colours. Fails past 2 GiB.
    [[nodiscard]] static Result<DynamicMesh> create(const DynamicMeshSettings& settings);
    /// One LOD of a mesh, without its skin.
    [[nodiscard]] static Result<DynamicMesh> copy_of(const Mesh& mesh, std::size_t lod = 0);

    /// Each gives up to `count` vertices from `first`, none if the mesh lacks that attribute, and takes them as
    /// changed. Write them before the mesh is next used, and ask again for the next change.
    [[nodiscard]] std::span<glm::vec3> edit_positions(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec3> edit_normals(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec4> edit_tangents(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec2> edit_uvs(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec2> edit_second_uvs(std::size_t first = 0, std::size_t count = SIZE_MAX);
    [[nodiscard]] std::span<glm::vec4> edit_colors(std::size_t first = 0, std::size_t count = SIZE_MAX);

    /// Fails, changing nothing, if they do not fit or one is past the vertices.
    Result<void> set_indices(std::span<const std::uint32_t> indices, std::size_t first = 0);
    /// The indices that a slot draws: whole triangles.
    Result<void> set_range(std::size_t slot, IndexRange range);

    /// It as it now is, with its bounds brought up to date.
    [[nodiscard]] const Mesh& mesh() const;
    [[nodiscard]] const ChangeLog& changes() const;
    /// Its own, as a cooked mesh has its hash.
    [[nodiscard]] Hash id() const;

    /// As an ordinary `.kmesh`. Fails if slots' ranges overlap so that together they have more indices than the mesh.
    Result<void> save(const std::string& path) const;

private:
    struct State;
    explicit DynamicMesh(std::shared_ptr<State> state) : state_(std::move(state)) {}

    template <class Value>
    std::span<Value> edit(Attribute attribute, std::size_t first, std::size_t count);

    std::shared_ptr<State> state_;
};

} // namespace kiln
