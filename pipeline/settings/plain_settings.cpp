#include "settings/plain_settings.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

using Value = SettingValue;

TextureFormat to_format(const Value& value) {
    // R16 is only for heights, whose format cannot be set.
    constexpr std::array choices = {TextureFormat::Rgba8,   TextureFormat::Bc1,     TextureFormat::Bc4,
                                    TextureFormat::Bc5,     TextureFormat::Bc7,     TextureFormat::Bc6h,
                                    TextureFormat::Rgba16f, TextureFormat::Astc4x4, TextureFormat::Astc6x6,
                                    TextureFormat::Astc8x8};
    std::array<std::string_view, choices.size()> names;
    std::ranges::transform(choices, names.begin(), [](TextureFormat choice) { return format::info_of(choice).name; });
    return choices[to_choice(value, names)];
}

std::size_t to_influences(const Value& value) {
    if (value != Value(4.0) && value != Value(8.0)) {
        throw BadValue("must be 4 or 8");
    }
    return static_cast<std::size_t>(std::get<double>(value));
}

std::vector<std::string> to_joint_map(const Value& value) {
    std::vector<std::string> entries = to_list(value);
    if (!std::ranges::all_of(entries, [](const std::string& entry) { return entry.find('=') != std::string::npos; })) {
        throw BadValue("must be entries such as \"Hips=pelvis\", with the clips' joint first");
    }
    return entries;
}

constexpr auto all_settings = std::to_array<PlainSetting>({
    {"importer", ValueKind::Text, "auto, or assimp to read FBX and OBJ with Assimp instead of kiln's readers",
     [](Settings& s, const Value& v) { s.import.importer = to_enum<Importer>(v, {"auto", "assimp"}); }},
    {"scale", ValueKind::Number, "Metres per unit of the file; overrides the unit that the file states",
     [](Settings& s, const Value& v) { s.scene.scale = to_number(v, 1e-9, 1e9); }},
    {"up", ValueKind::Text, "Override the file's up axis: x, y, z, -x, -y or -z",
     [](Settings& s, const Value& v) { s.scene.up = to_enum<UpAxis>(v, {"x", "y", "z", "-x", "-y", "-z"}); }},
    {"drop_nodes", ValueKind::List, "Leave out nodes whose names match, and their descendants",
     [](Settings& s, const Value& v) { s.scene.drop_nodes = to_name_globs(v); }},
    {"drop_mesh", ValueKind::Switch, "Write only the animation set",
     [](Settings& s, const Value& v) { s.scene.drop_mesh = to_bool(v); }},
    {"drop_clips", ValueKind::Switch, "Write no animation set",
     [](Settings& s, const Value& v) { s.import.drop_clips = to_bool(v); }},
    {"merge", ValueKind::Switch, "Merge all static meshes into one",
     [](Settings& s, const Value& v) { s.scene.merge = to_bool(v); }},
    {"vertex_colors", ValueKind::Text,
     "How the file's vertex colours are encoded: auto, srgb, or linear to keep them unchanged",
     [](Settings& s, const Value& v) {
         s.scene.vertex_colors = to_enum<ColorEncoding>(v, {"auto", "srgb", "linear"});
     }},
    {"collision", ValueKind::Text, "Collision shapes: auto (by the nodes' names), box, hull, mesh or none",
     [](Settings& s, const Value& v) {
         s.scene.collision.kind = to_enum<Collision>(v, {"auto", "box", "hull", "mesh", "none"});
     }},
    {"collision_vertices", ValueKind::Number, "Maximum vertices for --collision hull (default 64)",
     [](Settings& s, const Value& v) {
         s.scene.collision.hull_vertices = static_cast<std::uint32_t>(to_integer(v, 4, 65535));
     }},
    {"collision_lod", ValueKind::Number, "The LOD whose triangles --collision mesh takes (default 0)",
     [](Settings& s, const Value& v) { s.scene.collision.lod = static_cast<std::uint32_t>(to_integer(v, 0, 64)); }},
    {"lods", ValueKind::Number, "Maximum number of LODs; 1 keeps only the original (default 16)",
     [](Settings& s, const Value& v) { s.mesh.lods.max_count = static_cast<std::size_t>(to_integer(v, 1, 64)); }},
    {"lod_ratio", ValueKind::Number, "Fraction of a LOD's triangles that the next LOD keeps (default 0.5)",
     [](Settings& s, const Value& v) { s.mesh.lods.ratio = static_cast<float>(to_number(v, 0.05, 0.9)); }},
    {"lod_error", ValueKind::Number, "Largest error of a LOD, as a fraction of the mesh's size (default 0.15)",
     [](Settings& s, const Value& v) { s.mesh.lods.max_error = static_cast<float>(to_number(v, 0, 1)); }},
    {"lod_clips", ValueKind::List, "Sets or source files whose clips a skinned model's LODs must hold up in",
     [](Settings& s, const Value& v) { s.mesh.lods.clips = to_list(v); }},
    {"effort", ValueKind::Text, "best, or fast for quicker and coarser LODs and textures (default best)",
     [](Settings& s, const Value& v) { s.mesh.effort = s.texture.effort = to_enum<Effort>(v, {"best", "fast"}); }},
    {"meshlets", ValueKind::Switch, "Also store each LOD as meshlets, with bounds and normal cones",
     [](Settings& s, const Value& v) { s.mesh.meshlets = to_bool(v); }},
    {"crease", ValueKind::Number,
     "Angle above which an edge is hard, if the file has no normals or smoothing (default 60)",
     [](Settings& s, const Value& v) { s.mesh.crease = to_number(v, 0, 180); }},
    {"recompute_normals", ValueKind::Switch, "Ignore the file's normals and smoothing, and make normals by --crease",
     [](Settings& s, const Value& v) { s.mesh.recompute_normals = to_bool(v); }},
    {"layout", ValueKind::Text, "Vertex layout: compact, or the same one in every mesh: interleaved or float",
     [](Settings& s, const Value& v) {
         s.mesh.layout = to_enum<VertexLayout>(v, {"compact", "float", "interleaved"});
     }},
    {"precision", ValueKind::Number, "How far storing a position may move it, in metres (default 0.0001)",
     [](Settings& s, const Value& v) { s.mesh.precision = to_number(v, 0, 1); }},
    {"influences", ValueKind::Number, "Maximum joints per vertex: 4 or 8 (default 8)",
     [](Settings& s, const Value& v) { s.mesh.influences = to_influences(v); }},
    {"tolerance", ValueKind::Number, "How far clip compression may move a vertex, in metres (default 0.001 at most)",
     [](Settings& s, const Value& v) { s.animation.tolerance = to_number(v, 1e-7, 1); }},
    {"reach", ValueKind::Number, "For a joint with no vertices, measure the error this many metres away (default 0.03)",
     [](Settings& s, const Value& v) { s.animation.reach = to_number(v, 1e-6, 1000); }},
    {"curve_tolerance", ValueKind::Number,
     "How far compression may move a float curve, as a fraction of its range (default 0.0005)",
     [](Settings& s, const Value& v) { s.animation.curve_tolerance = to_number(v, 2e-5, 0.5); }},
    {"retarget_to", ValueKind::Text, "Convert the clips to the skeleton of this model file",
     [](Settings& s, const Value& v) { s.animation.retarget = to_text(v); }},
    {"joint_map", ValueKind::List, "Pair joints for retarget_to, each as CLIP_JOINT=MODEL_JOINT",
     [](Settings& s, const Value& v) { s.animation.joint_map = to_joint_map(v); }},
    {"frame_rate", ValueKind::Number, "Sample clips at this many frames per second instead of the file's rate",
     [](Settings& s, const Value& v) { s.import.frame_rate = to_number(v, 1, 1000); }},
    {"use", ValueKind::Text, "Cook an image even if no model uses it: color, normal, data or height",
     [](Settings& s, const Value& v) {
         s.texture.use = to_enum<TextureUse>(v, {"color", "normal", "data", "height"});
     }},
    {"format", ValueKind::Text, "Texture format: bc7, bc1, bc4, bc5, rgba8, bc6h, rgba16f, astc4x4, astc6x6 or astc8x8",
     [](Settings& s, const Value& v) { s.texture.format = to_format(v); }},
    {"normal_format", ValueKind::Text, "Texture format for normal maps; overrides --format (default bc5)",
     [](Settings& s, const Value& v) { s.texture.normal_format = to_format(v); }},
    {"hdr_format", ValueKind::Text, "Texture format for HDR images; overrides --format (default bc6h)",
     [](Settings& s, const Value& v) { s.texture.hdr_format = to_format(v); }},
    {"max_size", ValueKind::Number, "Scale down textures with a side longer than this (default 0, no bound)",
     [](Settings& s, const Value& v) { s.texture.max_size = static_cast<std::uint32_t>(to_integer(v, 0, 65536)); }},
    {"rdo", ValueKind::Number,
     "Trade the quality of BC textures for smaller compressed packs: 0 is off, and 1 is usual",
     [](Settings& s, const Value& v) { s.texture.rdo = static_cast<float>(to_number(v, 0, 10)); }},
    {"alpha", ValueKind::Text, "What an image's alpha means: opaque, cutout or blend (by default it is detected)",
     [](Settings& s, const Value& v) { s.texture.alpha = to_alpha_mode(v); }},
    {"mips", ValueKind::Switch, "Generate mipmaps (on by default; turn off with --mips=false)",
     [](Settings& s, const Value& v) { s.texture.mips = to_bool(v); }},
    {"flip_green", ValueKind::Switch, "Flip the green channel of normal maps that have green pointing down",
     [](Settings& s, const Value& v) { s.texture.flip_green = to_bool(v); }},
});

constexpr std::array all_limits = {&Limits::source_bytes, &Limits::cooked_bytes, &Limits::triangles,
                                   &Limits::image_side,   &Limits::joints,       &Limits::nesting,
                                   &Limits::frames,       &Limits::memory_bytes, &Limits::seconds};

} // namespace

std::span<const PlainSetting> plain_settings() {
    return all_settings;
}

bool is_for_images(const PlainSetting& setting) {
    // They are the last in the table.
    return &setting >= std::find_if(all_settings.begin(), all_settings.end(),
                                    [](const PlainSetting& one) { return one.name == "use"; });
}

Change change_of(const PlainSetting& setting, const SettingValue& value) {
    Settings trial;
    setting.set(trial, value);
    return [set = setting.set, value](Settings& settings) { set(settings, value); };
}

Change limit_change(std::string_view name, const SettingValue& value) {
    const Limits defaults;
    std::vector<std::string_view> names;
    for (const auto member : all_limits) {
        const Limit& limit = defaults.*member;
        if (limit.name == name) {
            const auto amount =
                static_cast<std::uint64_t>(to_integer(value, 1, static_cast<std::int64_t>(limit.ceiling)));
            return [member, amount](Settings& settings) { (settings.limits.*member).value = amount; };
        }
        names.push_back(limit.name);
    }
    throw BadValue(fmt::format("is not a known limit; did you mean '{}'?", nearest(name, names)));
}

Change budget_change(std::string_view name, const SettingValue& value) {
    std::vector<std::string_view> names;
    for (const auto& measure : measure_names) {
        if (measure.first == name) {
            const auto amount = static_cast<std::uint64_t>(to_integer(value, 0, std::int64_t{1} << 50));
            return [member = measure.second, amount](Settings& settings) { settings.budget.*member = amount; };
        }
        names.push_back(measure.first);
    }
    throw BadValue(fmt::format("is not a known budget; did you mean '{}'?", nearest(name, names)));
}

void make_strict(Settings& settings) {
    for (const std::string_view name : code_names()) {
        // A cache that is down, a damaged state or a needless flag says nothing about the art.
        if (const Code code = *find_code(name);
            is_warning(code) && code != Code::Cache && code != Code::State && code != Code::FlagUnused) {
            Severity& severity = settings.severities.try_emplace(code, Severity::Warning).first->second;
            severity = severity == Severity::Off ? severity : Severity::Error;
        }
    }
}

Change severity_change(std::string_view code, const SettingValue& value) {
    const std::optional<Code> found = find_code(code);
    if (!found) {
        throw BadValue(fmt::format("is not a known code; did you mean '{}'?", nearest(code, code_names())));
    }
    const auto severity = to_enum<Severity>(value, {"off", "warning", "error"});
    if (!is_warning(*found) && severity != Severity::Error) {
        throw BadValue("is always an error, since the asset cannot be cooked");
    }
    return [found, severity](Settings& settings) { settings.severities[*found] = severity; };
}

AlphaMode to_alpha_mode(const SettingValue& value) {
    return to_enum<AlphaMode>(value, {"opaque", "cutout", "blend"});
}

std::vector<Glob> to_name_globs(const SettingValue& value) {
    std::vector<Glob> globs;
    for (const std::string& pattern : to_list(value)) {
        globs.push_back(Glob::for_names(pattern));
    }
    return globs;
}

} // namespace kiln::pipeline
