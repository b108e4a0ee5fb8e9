#pragma once

// The steps between importing a scene and cooking it, in the order in which they run. Each has a file of its own.

#include <span>
#include <vector>

#include "settings/settings.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Fails if the scene is past a limit, or a position, transform or weight is not a number that a float can hold.
void check_scene(const SourceScene& scene, const Limits& limits);

/// Removes the nodes whose names match, and all under them. Those that a remaining skin needs stay, with no mesh.
void drop_nodes(SourceScene& scene, std::span<const Glob> patterns);

/// Takes every vertex, transform and clip to kiln's axes and to metres. It adds no node.
void convert_space(SourceScene& scene, const SourceSceneSettings& settings);

/// Makes the vertex colours linear.
void convert_colors(SourceScene& scene, ColorEncoding encoding);

/// Fills the scene's colliders from the nodes that are named as such, and takes their meshes from those that are not to
/// be drawn.
void take_colliders(SourceScene& scene, const Limits& limits, Diagnostics& diagnostics);

/// Replaces the takes by the cuts, if there are any, and gives each clip a name of its own.
void prepare_clips(SourceScene& scene, std::span<const ClipCut> cuts, Diagnostics& diagnostics);

/// Applies the rules for whole clips in order, and then takes travel out. A lone clip also goes by the stem of `file`,
/// unless that is empty.
void edit_clips(SourceScene& scene, std::span<const ClipEdit> edits, std::string_view file, Diagnostics& diagnostics);
void mark_clip(SourceClip& clip, const ClipMarks& marks);

/// All the steps above, after which the scene is what the artist and the rules mean the game to get.
void prepare_source(SourceScene& scene, std::string_view name, const Settings& settings, Diagnostics& diagnostics);

/// Binds vertices that have no weight to their own node, and mirrors a mesh back whose skin mirrors it at rest, so that
/// a skinned mesh's fronts are always counter-clockwise.
void prepare_skins(SourceScene& scene);

/// Joins the meshes of the nodes in `mergeable` that never move into one mesh, on a new node of that name.
void merge_static_meshes(SourceScene& scene, const std::vector<bool>& mergeable, const std::string& name, double crease,
                         const Limits& limits);

/// Moves geometry that is far from its origin close to it, so that floats hold it. Returns where the scene's zero was.
[[nodiscard]] glm::dvec3 recentre(SourceScene& scene);

/// Whether each node is a joint of the animation set: one that moves or that a skin uses, or one above such a node.
[[nodiscard]] std::vector<bool> set_joints(const SourceScene& scene);

/// The node of that name, or else of that bare name.
[[nodiscard]] std::optional<std::uint32_t> find_joint(const SourceScene& scene, std::string_view name);
/// For a name that is not found: "did you mean 'Hips'?".
[[nodiscard]] std::string joint_hint(const SourceScene& scene, std::string_view name);

/// Gives a suffix to names that would leave it unclear which node a joint is.
void name_joints_uniquely(SourceScene& scene);

} // namespace kiln::pipeline
