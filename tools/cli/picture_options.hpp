#pragma once

#include "cli/options.hpp"
#include "export/posing.hpp"

namespace kiln::tool {

enum class PictureCommand { Render, View, Edit, Report, Diff };
enum class Sheet { None, Lods, Frames, Clips };

/// What `--show` takes for a model or a level. All but the last are in the order of `kiln::Channel`.
inline constexpr auto model_channels =
    std::to_array<std::string_view>({"shaded", "albedo", "normal", "roughness", "metallic", "occlusion", "emissive",
                                     "vertex-color", "uv", "texel-density", "skin-weights", "lod-error"});
/// What it takes for a texture.
inline constexpr auto texture_channels =
    std::to_array<std::string_view>({"rgba", "rgb", "red", "green", "blue", "alpha"});

/// For the commands that draw, which `kiln-gl` carries out. Each reads those that it has flags for.
struct PictureOptions {
    std::optional<PictureCommand> command;
    std::string file;
    /// For `diff`, the build that `file` is compared with.
    std::string earlier;
    pipeline::Path output;
    std::optional<std::size_t> lod;
    pipeline::PoseOptions pose;
    std::optional<glm::uvec2> size;
    Sheet sheet = Sheet::None;
    /// Of each clip.
    std::optional<std::size_t> frames;
    /// One of the names above, or empty.
    std::string show;
    std::optional<std::size_t> mip;
    /// In degrees, from the front to the right, and from level to above.
    std::optional<float> yaw;
    std::optional<float> pitch;
    /// For a level.
    std::optional<glm::vec3> eye;
    std::optional<glm::vec3> target;
    bool no_portals = false;
    /// sRGB and alpha.
    std::optional<glm::vec4> background;
    std::string sky;
    /// In degrees.
    float sky_rotation = 0.0F;
    /// In stops: each one doubles the light.
    float exposure = 0.0F;
    bool wireframe = false;
    bool cpu_skinning = false;
    std::optional<std::uint64_t> video_budget;
    bool as_json = false;
    bool no_thumbnails = false;
    /// For sources that are cooked on the fly.
    CookOptions cook;
    pipeline::OverwritePolicy policy;
};

} // namespace kiln::tool
