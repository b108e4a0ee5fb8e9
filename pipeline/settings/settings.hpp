#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/glob.hpp"
#include "base/limits.hpp"
#include "format/extension_fields.hpp"
#include "kiln/texture.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Names a pattern of the setting `key` (drop_nodes, materials or clips) in a record of those that matched.
[[nodiscard]] inline std::string pattern_key(std::string_view key, const Glob& glob) {
    return fmt::format("{} {}", key, glob.pattern());
}

enum class Importer { Auto, Assimp };
enum class UpAxis { X, Y, Z, MinusX, MinusY, MinusZ };
enum class VertexLayout { Compact, Float, Interleaved };
/// With Auto, the nodes' names decide, and else the triangles that are drawn.
enum class Collision { Auto, Box, Hull, Mesh, None };
enum class ColorEncoding { Auto, Srgb, Linear };
/// Whether to cook for the best result, or quickly for trying things out.
enum class Effort { Best, Fast };

struct ImportSettings {
    Importer importer = Importer::Auto;
    /// Frames a second at which clips are baked, in place of the file's own rate.
    std::optional<double> frame_rate;
    /// Skips the file's takes.
    bool drop_clips = false;

    auto fields() { return std::tie(importer, frame_rate, drop_clips); }
};

struct LodSettings {
    /// LODs at most, the original among them.
    std::size_t max_count = 16;
    /// Share of a LOD's triangles that the next one keeps, in (0, 1). Lower gives fewer LODs and larger jumps.
    float ratio = 0.5F;
    /// The chain ends before its error passes this share of the mesh's size.
    float max_error = 0.15F;
    /// Names of sets, and patterns of source files, whose clips a skinned model will play besides its own.
    std::vector<std::string> clips;

    auto fields() { return std::tie(max_count, ratio, max_error, clips); }
};

struct MeshSettings {
    /// Where a file has neither normals nor smoothing, faces that meet at more degrees than this get a hard edge.
    double crease = 60.0;
    VertexLayout layout = VertexLayout::Compact;
    /// Metres that storing a position may move it. Where 16 bits are too few for that, the mesh has floats.
    double precision = 0.0001;
    /// Joints a vertex at most: 4 or 8. A mesh that needs no more than four stores four.
    std::size_t influences = 8;
    LodSettings lods;
    Effort effort = Effort::Best;
    /// Also stores each LOD as meshlets.
    bool meshlets = false;

    /// Ignores the file's normals and smoothing, so that `crease` decides.
    bool recompute_normals = false;

    auto fields() { return std::tie(crease, layout, precision, influences, lods, effort, meshlets, recompute_normals); }
};

struct ClipEventRule {
    std::string name;
    /// On the source's timeline.
    double frame = 0.0;

    auto fields() { return std::tie(name, frame); }
};

/// What a rule adds to a clip.
struct ClipMarks {
    std::optional<bool> loop;
    std::vector<ClipEventRule> events;
    std::optional<RootMotion> root_motion;
    /// Empty for the node that moves and has the most under it.
    std::string root;

    auto fields() { return std::tie(loop, events, root_motion, root); }
};

/// Changes to the clips whose names match.
struct ClipEdit {
    std::vector<Glob> match;
    std::string rename;
    bool drop = false;
    ClipMarks marks;
    /// It was written for one file or set, so it is a mistake if it fits no clip there.
    bool must_match = false;

    auto fields() { return std::tie(match, rename, drop, marks, must_match); }
};

struct TagRule {
    std::string name;
    std::string joint;
    /// Metres along the joint's axes, and degrees about them: X, then Y, then Z.
    glm::vec3 offset{0.0F};
    glm::vec3 rotation{0.0F};

    auto fields() { return std::tie(name, joint, offset, rotation); }
};

/// A clip cut from a take by frame numbers, both inclusive.
struct ClipCut {
    std::string name;
    /// Where left out, the take's own.
    std::optional<std::int32_t> first;
    std::optional<std::int32_t> last;
    /// Empty for the first take that has those frames.
    std::string take;
    ClipMarks marks;

    auto fields() { return std::tie(name, first, last, take, marks); }
};

struct AnimationSettings {
    /// Metres that compression may move a vertex. Unset, it is 1 mm, or a thousandth of a model under a metre.
    std::optional<double> tolerance;
    /// Metres from a joint at which its error is measured, where it moves no vertex.
    double reach = 0.03;
    /// If there are any, they replace the takes.
    std::vector<ClipCut> cuts;
    /// Applied in order, after the cuts.
    std::vector<ClipEdit> edits;

    /// How far compression may move a float curve, as a share of its range in the clip.
    double curve_tolerance = 0.0005;
    /// A model file to whose skeleton the clips are converted, or empty.
    std::string retarget;
    /// For that, entries such as "Hips=pelvis": a joint of the clips, and the model's.
    std::vector<std::string> joint_map;

    auto fields() { return std::tie(tolerance, reach, cuts, edits, curve_tolerance, retarget, joint_map); }
};

/// Changes to the materials whose names match. What is unset stays as the file has it.
struct MaterialRule {
    std::vector<Glob> match;
    std::optional<glm::vec3> base_color;
    std::optional<float> opacity;
    std::optional<glm::vec3> emissive;
    std::optional<glm::vec3> specular;
    std::optional<float> metallic;
    std::optional<float> roughness;
    std::optional<float> normal_scale;
    std::optional<AlphaMode> alpha;
    std::optional<float> alpha_cutoff;
    std::optional<bool> two_sided;
    /// By role; searched for like the file's own references. An empty name takes the texture away.
    std::array<std::optional<std::string>, texture_role_count> textures;
    std::vector<SourceProperty> properties;
    std::optional<float> occlusion_strength;
    std::optional<bool> unlit;
    /// In the order of the tables in format/extension_fields.hpp.
    std::array<std::optional<float>, format::extension_numbers.size()> extension_numbers;
    std::array<std::optional<glm::vec3>, format::extension_colors.size()> extension_colors;
    std::array<std::optional<std::string>, extension_role_count> extension_textures;

    auto fields() {
        return std::tie(match, base_color, opacity, emissive, specular, metallic, roughness, normal_scale, alpha,
                        alpha_cutoff, two_sided, textures, properties, occlusion_strength, unlit, extension_numbers,
                        extension_colors, extension_textures);
    }
};

struct CollisionSettings {
    Collision kind = Collision::Auto;
    /// The most vertices of a hull that is made around the model.
    std::uint32_t hull_vertices = 64;
    /// The LOD whose triangles a mesh shape has. One past the model's coarsest is clamped to it.
    std::uint32_t lod = 0;
};

struct SourceSceneSettings {
    /// Metres in one of the file's units, in place of what the file says.
    std::optional<double> scale;
    /// The file's axis that points up, in place of what the file says.
    std::optional<UpAxis> up;
    /// Writes only the animation set.
    bool drop_mesh = false;
    /// Nodes to leave out, with all that is under them.
    std::vector<Glob> drop_nodes;
    /// Joins all meshes that never move into one: fewer draws, but no instances and no hiding of single nodes.
    bool merge = false;
    /// Applied in order.
    std::vector<MaterialRule> materials;
    std::vector<TagRule> tags;
    /// How the file's vertex colours are encoded. With Auto, the format decides.
    ColorEncoding vertex_colors = ColorEncoding::Auto;
    CollisionSettings collision;

    auto fields() {
        return std::tie(scale, up, drop_mesh, drop_nodes, merge, materials, tags, vertex_colors, collision);
    }
};

/// What an image is cooked as. Each use is a file of its own.
enum class TextureUse {
    Color,
    Normal,
    Data,
    Height,
    /// One channel: the image's alpha if it has any, else its brightness.
    Opacity,
    /// Colour, for a cut-out material whose image would not be taken for one; its mips keep their coverage.
    Cutout,
    /// Colour without the image's alpha, for a material that ignores it.
    Opaque,
    /// A normal map that is computed from a grey bump map.
    Bump,
};

/// Returns what phones read in place of a format. ASTC's larger blocks would have most images resampled.
[[nodiscard]] constexpr TextureFormat mobile_format(TextureFormat format) {
    using enum TextureFormat;
    return format == Bc1 || format == Bc4 || format == Bc5 || format == Bc7 ? Astc4x4
           : format == Bc6h                                                 ? Rgba16f
                                                                            : format;
}

struct TextureSettings {
    /// Makes `build` cook the image even if no model uses it.
    std::optional<TextureUse> use;
    /// Unset, it follows from the use.
    std::optional<TextureFormat> format;
    /// For normal maps, in place of `format`.
    std::optional<TextureFormat> normal_format;
    /// What the image's alpha means, in place of what its pixels suggest. With Opaque it is kept as plain data.
    std::optional<AlphaMode> alpha;
    bool mips = true;
    /// For normal maps made with green pointing down.
    bool flip_green = false;
    Effort effort = Effort::Best;
    /// For images with floats, in place of `format`.
    std::optional<TextureFormat> hdr_format;
    /// The longest side in texels; a larger image is scaled down. 0 is no bound.
    std::uint32_t max_size = 0;
    /// How much error may be added so that the blocks compress better. 0 adds none. 1 takes up to 4 dB from the PSNR,
    /// or from 48 dB if that is lower.
    float rdo = 0.0F;
    /// Whether a cube's mips are blurred for roughness. Unset, they are for a panorama and for floats.
    std::optional<bool> prefilter;
    /// Degrees by which a cube's panorama is turned about +Y.
    float rotation = 0.0F;
    /// Makes the default formats those that phones read.
    bool has_mobile_defaults = false;

    /// Returns `format` if it is set, and else the default for the target in place of `usual`.
    [[nodiscard]] TextureFormat format_or(TextureFormat usual) const {
        return format.value_or(has_mobile_defaults ? mobile_format(usual) : usual);
    }

    /// The use is the action's, and is left out.
    auto fields() {
        return std::tie(format, normal_format, alpha, mips, flip_green, effort, hdr_format, max_size, rdo, prefilter,
                        rotation, has_mobile_defaults);
    }
};

/// What a budget counts in an asset, or allows it. In a budget 0 is no bound.
struct Measures {
    /// Of the finest LOD.
    std::uint64_t triangles = 0;
    /// The longest side of any texture that it holds or uses.
    std::uint64_t texture_size = 0;
    /// Of its largest skin, or of its animation set.
    std::uint64_t joints = 0;
    /// Of its own cooked files together.
    std::uint64_t bytes = 0;
    /// The largest `Texture::rms_error` of its own textures, or negative if it has none. No budget bounds it.
    float texture_error = -1.0F;

    auto fields() { return std::tie(triangles, texture_size, joints, bytes, texture_error); }
};

/// By their keys in kiln.toml.
inline constexpr std::array<std::pair<std::string_view, std::uint64_t Measures::*>, 4> measure_names = {
    {{"triangles", &Measures::triangles},
     {"texture_size", &Measures::texture_size},
     {"joints", &Measures::joints},
     {"bytes", &Measures::bytes}}};

/// All that decides how one source file is cooked.
struct Settings {
    ImportSettings import;
    SourceSceneSettings scene;
    MeshSettings mesh;
    AnimationSettings animation;
    TextureSettings texture;
    Limits limits;
    /// Puts the file in the output folder as it is, and does not cook it as a model.
    bool copy = false;
    Measures budget;
    Severities severities = {{Code::Budget, Severity::Error}};

    /// What a worker is sent and an action's key is made of. Budgets and severities judge the result afterwards.
    auto fields() { return std::tie(import, scene, mesh, animation, texture, limits); }
};

} // namespace kiln::pipeline
