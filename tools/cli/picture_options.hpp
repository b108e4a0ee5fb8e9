#pragma once

#include "cli/options.hpp"
#include "export/posing.hpp"

namespace kiln::tool {

enum class PictureCommand { Render, View, Edit, Report };
enum class Sheet { None, Lods, Frames };

/// For the commands that draw, which `kiln-gl` carries out. Each reads those that it has flags for.
struct PictureOptions {
    std::optional<PictureCommand> command;
    std::string file;
    pipeline::Path output;
    std::optional<std::size_t> lod;
    pipeline::PoseOptions pose;
    std::optional<glm::uvec2> size;
    Sheet sheet = Sheet::None;
    std::size_t frames = 12;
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
