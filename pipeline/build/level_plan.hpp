#pragma once

// Cooking one level by itself, as for a look at it.

#include "build/plan.hpp"

namespace kiln::pipeline {

/// The source folder that a level file is in: the nearest one at or above it that has a kiln.toml, or with none as far
/// up as its paths lead. The file need not be there.
[[nodiscard]] Path source_folder_of(const Path& level);

/// Leaves of a tree's plan only that level, by its name there, and what it needs.
void keep_level(Plan& plan, const std::string& name);

/// Takes all levels out of a tree's plan. What an output folder has of them stays.
void drop_levels(Plan& plan);

} // namespace kiln::pipeline
