#pragma once

#include <functional>

#include "cook/model/model_job.hpp"
#include "level/source_level.hpp"

namespace kiln::pipeline {

/// A model or a cube that must be built for a level to be whole.
struct Need {
    /// The model's name in the tree, or the cube's.
    std::string source;
    bool is_cube = false;
    /// Of the level's file.
    std::size_t line = 0;

    auto fields() { return std::tie(source, is_cube, line); }
};

struct Links {
    std::vector<TextureRequest> textures;
    std::vector<Need> needs;
};

/// Gives the names in the tree that a path from the level's folder may mean.
using FindPath = std::function<std::vector<std::string>(const std::string& path)>;

/// Finds each file that the level mentions. One that is missing or of the wrong kind is an error with its line.
Links link_level(SourceLevel& level, const FindPath& find, Diagnostics& diagnostics);

/// Calls `visit` with each mention of an image, and its use.
void each_image(SourceLevel& level, const std::function<void(NamedReference&, TextureUse)>& visit);

} // namespace kiln::pipeline
