#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "format/components.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"
#include "source/source_material.hpp"
#include "source/source_mesh.hpp"
#include "source/source_transform.hpp"

namespace kiln::pipeline {

struct SourceSkin {
    /// Nodes.
    std::vector<std::uint32_t> joints;
    /// From the mesh's space to each joint's.
    std::vector<glm::dmat4> inverse_binds;

    friend bool operator==(const SourceSkin&, const SourceSkin&) = default;
};

struct SourceNode {
    std::string name;
    /// An earlier node, or `no_index`.
    std::uint32_t parent = no_index;
    SourceTransform transform;
    std::uint32_t mesh = no_index;
    /// For each slot of the mesh. Slots past its end, and `no_index`, get a plain material.
    std::vector<std::uint32_t> materials;
    /// It has joints exactly if the mesh has influences. Vertices with no weight follow this node.
    SourceSkin skin;
    /// Whether the node's children are the LODs of one thing, finest first.
    bool lod_group = false;
    std::vector<SourceProperty> properties;
    Visibility visibility = Visibility::Shown;
    /// Whether the file marks it as part of a skeleton.
    bool is_bone = false;
    /// Their lengths are in the scene's units until the space is converted. Their `node` is not used.
    std::vector<ModelLight> lights;
    std::vector<ModelCamera> cameras;

    [[nodiscard]] std::uint32_t material_of(std::uint32_t slot) const {
        return slot < materials.size() ? materials[slot] : no_index;
    }
};

struct SourceTrack {
    std::uint32_t node = 0;
    /// One for each of the clip's keys, or just one if the node keeps still.
    std::vector<SourceTransform> frames;
};

struct CurveKey {
    /// From the clip's first.
    double frame = 0.0;
    double value = 0.0;
};

/// One number through a clip, in straight lines between its keys.
struct SourceCurve {
    /// `no_index` in a merged set, which has only joints.
    std::uint32_t node = 0;
    CurveKind kind = CurveKind::Shape;
    /// Of the blend shape or the property.
    std::string name;
    /// In order of time, the first at frame 0. Two at one time are a step.
    std::vector<CurveKey> keys;
    /// The node's name, which `name_joints_uniquely` fills in.
    std::string node_name;

    /// At a step it returns the later value.
    [[nodiscard]] double at(double frame) const;
};

/// What of the root's motion is taken out of a clip, for the game to apply.
enum class RootMotion { Keep, Travel, TravelAndTurn };

struct SourceEvent {
    std::string name;
    /// From the clip's first.
    double frame = 0.0;
};

/// A take, baked. A node has one track at most, and is at rest without one.
struct SourceClip {
    std::string name;
    std::int32_t first_frame = 0;
    std::size_t frame_count = 1;
    double frame_rate = 30.0;
    std::vector<SourceTrack> tracks;
    /// The rest comes from the rules.
    bool named_by_rule = false;
    bool loop = false;
    /// In order of time.
    std::vector<SourceEvent> events;
    RootMotion root_motion = RootMotion::Keep;
    std::string root;
    /// None, or one for each key, as schemas/animation.fbs has it.
    std::vector<glm::dvec4> travel;
    /// Empty if there is one key for each frame. Otherwise each key's time in frames from the first. Every whole frame
    /// is among them, and a step has two keys at one time.
    std::vector<double> key_times;
    /// They have keys of their own.
    std::vector<SourceCurve> curves;

    [[nodiscard]] std::size_t key_count() const { return key_times.empty() ? frame_count : key_times.size(); }
};

struct EmbeddedImage {
    /// A file name, if the model gives one.
    std::string name;
    /// The content of an image file.
    Bytes bytes;
};

/// What every importer fills, in the file's own axes and units. Names are UTF-8.
/// The triangles of a node that is named as a collision shape, in the scene's space at rest.
struct SourceCollider {
    ShapeKind kind = ShapeKind::Hull;
    /// The node that it moves with.
    std::uint32_t node = 0;
    /// Whether each of its connected pieces is a shape of its own.
    bool has_pieces = false;
    /// The axes of the node that was named.
    glm::dmat3 axes{1.0};
    /// Three for each triangle.
    std::vector<glm::dvec3> corners;
};

struct SourceScene {
    /// Takes the file's directions to kiln's: each column is an axis, or its opposite.
    glm::dmat3 axes{1.0};
    double metres_per_unit = 1.0;
    std::vector<SourceNode> nodes;
    std::vector<SourceMesh> meshes;
    std::vector<SourceMaterial> materials;
    std::vector<EmbeddedImage> images;
    std::vector<SourceClip> clips;
    /// The names of the material variants.
    std::vector<std::string> variants;
    /// Whether the meshes' vertex colours are sRGB, and not linear.
    bool has_srgb_colors = false;
    /// Which patterns of the settings have matched a name in it so far, as `pattern_key` gives them.
    std::set<std::string> matched_patterns;
    /// Filled when the scene is prepared.
    std::vector<SourceCollider> colliders;
};

/// (x, y, z) to (x, z, -y).
[[nodiscard]] inline glm::dmat3 z_up_axes() {
    return {1, 0, 0, 0, 0, -1, 0, 1, 0};
}

/// The name of a node that is put above the node `name`, to hold what a plain transform cannot.
[[nodiscard]] inline std::string helper_name(const std::string& name) {
    return std::string(name).append(format::helper_suffix);
}

/// Each node's matrix from its own space to the scene's, at rest.
[[nodiscard]] std::vector<glm::dmat4> rest_matrices(const SourceScene& scene);

/// The matrices that place a node's mesh at rest: its own, or one for each joint of its skin.
[[nodiscard]] std::vector<glm::dmat4> mesh_matrices(const SourceScene& scene, std::size_t node,
                                                    const std::vector<glm::dmat4>& rest);

/// The most that any of those enlarges it.
[[nodiscard]] double mesh_scale(const SourceScene& scene, std::size_t node, const std::vector<glm::dmat4>& rest);

/// Whether each node has a track in some clip.
[[nodiscard]] std::vector<bool> tracked_nodes(const SourceScene& scene);

/// Whether each node has a curve in some clip.
[[nodiscard]] std::vector<bool> nodes_with_curves(const SourceScene& scene);

/// Whether each node is a joint of some skin.
[[nodiscard]] std::vector<bool> skin_joints(const SourceScene& scene);

/// Returns for each node whether its mesh is hidden, by its own visibility or by an ancestor's.
[[nodiscard]] std::vector<bool> hidden_nodes(const SourceScene& scene);

/// Returns whether the scene has a skeleton, a light or a camera, which make it worth a model even without a mesh.
[[nodiscard]] bool has_model_without_mesh(const SourceScene& scene);

/// Adds a node that has this matrix, under a helper if the matrix has shear. Returns the node's index.
std::uint32_t add_node(SourceScene& scene, SourceNode node, const glm::dmat4& matrix);

/// Marks also every node above, or below, one that is marked.
void mark_ancestors(const SourceScene& scene, std::vector<bool>& marks);
void mark_descendants(const SourceScene& scene, std::vector<bool>& marks);

/// Starts the clips of one file, and sees that they stay within the limits before any is baked.
class ClipBudget {
public:
    explicit ClipBudget(const Limits& limits) : limits_(limits) {}

    /// A clip with no tracks yet, for `node_count` nodes, whose frames cover the seconds from `start` to `end`.
    [[nodiscard]] SourceClip start_clip(std::string name, double start, double end, double frame_rate,
                                        std::size_t node_count);
    /// Counts the keys that a clip has beyond one for each frame.
    void add_keys(const SourceClip& clip, std::size_t node_count);
    /// Counts the keys of a float curve.
    void add_curve(std::size_t key_count);

private:
    const Limits& limits_;
    std::uint64_t bytes_ = 0;
};

/// Returns a track of these frames, or of a single frame if all are equal.
[[nodiscard]] SourceTrack make_track(std::uint32_t node, std::vector<SourceTransform> frames);

} // namespace kiln::pipeline
