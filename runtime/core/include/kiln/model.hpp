#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kiln/collision_shape.hpp"
#include "kiln/cooked_file.hpp"
#include "kiln/material_extensions.hpp"
#include "kiln/math.hpp"
#include "kiln/mesh.hpp"
#include "kiln/model_objects.hpp"

namespace kiln {

namespace schema {
struct Model;
}

/// A mesh file that a model uses.
struct MeshReference {
    /// The `.kmesh` file, relative to the model's file. See `resolve_reference`.
    std::string_view path;
    /// The counts that the mesh had when the model was cooked. `Model::check_mesh` compares a mesh with them.
    std::uint32_t lod_count = 0;
    std::uint32_t slot_count = 0;
    std::uint32_t joint_count = 0;
    std::uint32_t morph_target_count = 0;
};

/// One mesh, drawn at one node of a model.
struct Part {
    /// The index of the node.
    std::uint32_t node = 0;
    /// The index of the mesh, for `Model::mesh`.
    std::uint32_t mesh = 0;
    /// The LOD of that mesh to draw.
    std::uint32_t mesh_lod = 0;
    /// The index of the skin, or -1 for a rigid mesh. A skinned mesh ignores its node's transform.
    std::int32_t skin = -1;
    /// Where the part's materials start in the model's list. `Model::slot_materials` returns them.
    std::uint32_t first_slot = 0;
};

/// One level of detail (LOD) of a whole model.
struct ModelLod {
    /// The distance between this LOD and the full model, in metres.
    float error = 0.0F;
    /// The number of triangles in the parts that are not hidden.
    std::uint64_t triangles = 0;
    /// What to draw for this LOD. It includes the parts of hidden nodes; see `Model::hidden_nodes`.
    std::span<const Part> parts;
};

/// The joints that deform a skinned mesh.
struct Skin {
    /// The model's node for each joint.
    std::span<const std::uint32_t> joints;
    /// For each joint, the matrix from mesh space to the joint's space in the bind pose.
    std::span<const glm::mat4> inverse_binds;
};

/// An attachment point on a model, also known as a socket.
struct Tag {
    /// The tag's name.
    std::string_view name;
    /// The node that it follows.
    std::size_t node = 0;
    /// The node's matrix times this places an attached object in model space. It cancels the node's scale at rest, so
    /// the object keeps its own size.
    glm::mat4 offset{1.0F};
};

/// Whether the artist hid a node. `Hidden` hides it with all its descendants. `HiddenAlone` hides only the node's own
/// mesh and lights.
enum class Visibility : std::uint8_t { Shown, Hidden, HiddenAlone };

/// An alternative set of materials for a model, such as another colour scheme.
struct MaterialVariant {
    /// The variant's name.
    std::string_view name;
    /// For each of the model's materials, the index of the material that is drawn in its place.
    std::span<const std::uint32_t> materials;
};

/// A view of a `.kmodel` file: nodes, materials, skins, LODs and references to meshes. Copies share the file's bytes,
/// and the spans and names that it returns point into them. Every index must be less than the matching count.
class Model {
public:
    /// Checks `file` as far as `trust` asks, and returns a view of it. Fails if it is damaged, of another kind, or from
    /// a newer kiln.
    [[nodiscard]] static Result<Model> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the bytes that this model views.
    [[nodiscard]] const Blob& file() const { return file_; }
    /// Returns the box around the model in its rest pose, in model space. It leaves out hidden meshes.
    [[nodiscard]] Box bounds() const;
    /// Returns the same box with the hidden meshes included.
    [[nodiscard]] Box full_bounds() const;
    /// Returns the position that the origin of model space had in the source. It is zero unless the geometry was far
    /// from the origin, as survey data is, and was recentred.
    [[nodiscard]] glm::dvec3 origin() const;

    /// Returns the number of nodes.
    [[nodiscard]] std::size_t node_count() const { return parents().size(); }
    /// Returns a node's name, in UTF-8.
    [[nodiscard]] std::string_view node_name(std::size_t node) const;
    /// Returns a node's custom properties.
    [[nodiscard]] Properties node_properties(std::size_t node) const;
    /// Returns whether the artist hid this node itself.
    [[nodiscard]] Visibility node_visibility(std::size_t node) const;
    /// Returns for each node whether its mesh and lights are hidden, by its own visibility or by an ancestor's.
    [[nodiscard]] std::vector<bool> hidden_nodes() const;
    /// Returns the first node with this name, or nothing if there is none.
    [[nodiscard]] std::optional<std::size_t> find_node(std::string_view name) const;
    /// Returns the parent of each node, or -1 for a root. A parent comes before its children.
    [[nodiscard]] std::span<const std::int32_t> parents() const;
    /// Returns the transform of each node relative to its parent, as the model was saved.
    [[nodiscard]] std::span<const Transform> rest_pose() const;
    /// Returns, for each node, the box in the node's own space around the vertices that it moves, under any mix of
    /// blend shapes. See `pose_bounds`.
    [[nodiscard]] std::span<const Box> joint_bounds() const;

    /// Returns the number of tags: those that `kiln.toml` adds, and the nodes named `tag_*`.
    [[nodiscard]] std::size_t tag_count() const;
    /// Returns a tag. One that comes from a node has the node's name without `tag_`.
    [[nodiscard]] Tag tag(std::size_t index) const;
    /// Returns the tag with this name. If there is none, returns a tag at the node with this name or this `bare_name`,
    /// and else nothing.
    [[nodiscard]] std::optional<Tag> find_tag(std::string_view name) const;

    /// Returns the number of LODs, which is at least 1.
    [[nodiscard]] std::size_t lod_count() const;
    /// Returns a LOD, where 0 is the finest.
    [[nodiscard]] ModelLod lod(std::size_t index) const;

    /// Returns the number of mesh files that the model uses.
    [[nodiscard]] std::size_t mesh_count() const;
    /// Returns the reference to one of the model's mesh files.
    [[nodiscard]] MeshReference mesh(std::size_t index) const;
    /// Fails unless `mesh` has the LODs, slots, joints and morph targets that the reference at `index` expects. Call it
    /// before using a model and a mesh together, as a rebuild may have changed only one of them.
    [[nodiscard]] Result<void> check_mesh(std::size_t index, const Mesh& mesh) const;

    /// Returns the number of materials.
    [[nodiscard]] std::size_t material_count() const;
    /// Returns a material.
    [[nodiscard]] Material material(std::size_t index) const;
    /// Returns the extensions of a material, such as transmission or a clear coat, or nothing for a plain material.
    [[nodiscard]] std::optional<MaterialExtensions> material_extensions(std::size_t index) const;
    /// Returns the index of the material for each slot of the part's mesh.
    [[nodiscard]] std::span<const std::uint32_t> slot_materials(const Part& part) const;

    /// Returns the number of material variants.
    [[nodiscard]] std::size_t variant_count() const;
    /// Returns a material variant.
    [[nodiscard]] MaterialVariant variant(std::size_t index) const;
    /// Returns the variant with this name, or nothing if there is none.
    [[nodiscard]] std::optional<MaterialVariant> find_variant(std::string_view name) const;

    /// Returns the number of lights.
    [[nodiscard]] std::size_t light_count() const;
    /// Returns a light.
    [[nodiscard]] ModelLight light(std::size_t index) const;
    /// Returns the number of cameras.
    [[nodiscard]] std::size_t camera_count() const;
    /// Returns a camera.
    [[nodiscard]] ModelCamera camera(std::size_t index) const;

    /// Returns whether the model collides by the triangles that it draws. If not, it collides only by its shapes, of
    /// which it may have none.
    [[nodiscard]] bool collides_as_drawn() const;
    /// Returns the number of collision shapes.
    [[nodiscard]] std::size_t collision_shape_count() const;
    /// Returns a collision shape.
    [[nodiscard]] CollisionShape collision_shape(std::size_t index) const;

    /// Returns the number of skins.
    [[nodiscard]] std::size_t skin_count() const;
    /// Returns a skin.
    [[nodiscard]] Skin skin(std::size_t index) const;

    /// Returns the number of blend shapes, over all nodes.
    [[nodiscard]] std::size_t blend_shape_count() const;
    /// Returns a blend shape.
    [[nodiscard]] BlendShape blend_shape(std::size_t index) const;
    /// Returns the weight of each blend shape as the model was saved.
    [[nodiscard]] std::vector<float> saved_shape_weights() const;
    /// Returns what each morph target of a part's mesh is, for `morph_weights`. It is empty if the mesh has none.
    [[nodiscard]] std::span<const ShapeTarget> shape_targets(const Part& part) const;

private:
    Model(Blob file, const schema::Model* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::Model* root_;
};

/// Maps the mesh at `index` of a model that `open_file` opened, and checks that it fits the model.
[[nodiscard]] Result<Mesh> open_mesh(const Model& model, std::size_t index, Trust trust = Trust::Checked);

} // namespace kiln
