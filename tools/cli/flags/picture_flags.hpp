#pragma once

#include <CLI/CLI.hpp>

#include "cli/picture_options.hpp"

namespace kiln::tool {

void add_pose_flags(CLI::App& command, pipeline::PoseOptions& options);

/// Adds `render`, `view`, `edit` and `report`. They only fill `options`.
void add_picture_commands(CLI::App& app, PictureOptions& options);

} // namespace kiln::tool
