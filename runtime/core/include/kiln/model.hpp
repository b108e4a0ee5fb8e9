#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/cooked_file.hpp"
#include "kiln/material.hpp"
#include "kiln/math.hpp"
#include "kiln/mesh.hpp"

namespace kiln {

namespace schema {
struct Model;
}

/// A mesh file, and the counts that it had when the model was cooked.
struct MeshReference {
    /// Relative to the model's file; see `resolve_reference`.
    std::string_view path;
    std::uint32_t lod_count = 0;
    std::uint32_t slot_count = 0;
    std::uint32_t joint_count = 0;
};

/// One mesh drawn at one node.
struct Part {
    std::uint32_t node = 0;
    std::uint32_t mesh = 0;
    std::uint32_t mesh_lod = 0;
    /// -1 for a rigid mesh. A skinned mesh ignores its node's transform.
    std::int32_t skin = -1;
    /// Where the part's materials start; `Model::slot_materials` gives them.
    std::uint32_t first_slot = 0;
};

struct ModelLod {
    /// Metres between this LOD and the full model.
    float error = 0.0F;
    std::uint64_t triangles = 0;
    std::span<const Part> parts;
};

struct Skin {
    /// Node indices.
    std::span<const std::uint32_t> joints;
    /// From the mesh's space to each joint's.
    std::span<const glm::mat4> inverse_binds;
};

/// A place to attach things at. The node's matrix times `offset` takes a thing to the model's space, at its own size
/// whatever the node's scale at rest.
struct Tag {
    std::string_view name;
    std::size_t node = 0;
    glm::mat4 offset{1.0F};
};

/// A view of a `.kmodel`. Copies share the bytes, and the spans and names that it returns point into them.
class Model {
public:
    [[nodiscard]] static Result<Model> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Blob& file() const { return file_; }
    /// At rest, in model space.
    [[nodiscard]] Box bounds() const;
    /// Where model space's zero was in the source. It is zero unless the geometry was far away, as survey data is.
    [[nodiscard]] glm::dvec3 origin() const;

    [[nodiscard]] std::size_t node_count() const { return parents().size(); }
    [[nodiscard]] std::string_view node_name(std::size_t node) const;
    [[nodiscard]] Properties node_properties(std::size_t node) const;
    /// The first node of that name.
    [[nodiscard]] std::optional<std::size_t> find_node(std::string_view name) const;
    /// For each node an earlier node, or -1.
    [[nodiscard]] std::span<const std::int32_t> parents() const;
    /// For each node its transform in its parent, as the model was saved.
    [[nodiscard]] std::span<const Transform> rest_pose() const;
    /// For each node a box, in its own space, around the vertices that it moves.
    [[nodiscard]] std::span<const Box> joint_bounds() const;

    /// Those from kiln.toml, and the nodes named `tag_*`, without that prefix.
    [[nodiscard]] std::size_t tag_count() const;
    [[nodiscard]] Tag tag(std::size_t index) const;
    /// One of those; else any node by its name, or by its `bare_name`.
    [[nodiscard]] std::optional<Tag> find_tag(std::string_view name) const;

    /// At least 1; finest first.
    [[nodiscard]] std::size_t lod_count() const;
    [[nodiscard]] ModelLod lod(std::size_t index) const;

    [[nodiscard]] std::size_t mesh_count() const;
    [[nodiscard]] MeshReference mesh(std::size_t index) const;
    /// Fails unless `mesh` has the LODs, slots and joints that reference `index` expects. Call it before using the two
    /// together: a rebuild may have changed only one of them.
    [[nodiscard]] Result<void> check_mesh(std::size_t index, const Mesh& mesh) const;

    [[nodiscard]] std::size_t material_count() const;
    [[nodiscard]] Material material(std::size_t index) const;
    /// A material index for each slot of the part's mesh.
    [[nodiscard]] std::span<const std::uint32_t> slot_materials(const Part& part) const;

    [[nodiscard]] std::size_t skin_count() const;
    [[nodiscard]] Skin skin(std::size_t index) const;

private:
    Model(Blob file, const schema::Model* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Model* root_;
};

/// Maps mesh `index` of a model that `open_file` opened, and checks it against the model.
[[nodiscard]] Result<Mesh> open_mesh(const Model& model, std::size_t index, Trust trust = Trust::Checked);

} // namespace kiln
