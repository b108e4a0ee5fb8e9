#pragma once

// Cooking one level or one model by itself, as for a look at it.

#include "build/plan.hpp"

namespace kiln::pipeline {

/// The source folder that a level file is in: the nearest one at or above it that has a kiln.toml, or with none as far
/// up as its paths lead. The file need not be there.
[[nodiscard]] Path source_folder_of(const Path& level);

/// Leaves of a tree's plan only that level, by its name there, and what it needs.
void keep_level(Plan& plan, const std::string& name);

struct SinglePlan {
    Plan plan;
    /// What the names of its outputs start with.
    std::string name;
    /// For an image, what the name of its texture adds to that.
    std::string_view texture_suffix;
    /// Whether it is an image whose use no setting gives, and which is therefore cooked as a colour.
    bool assumes_color = false;
};

/// Plans one source as a build would cook it, if there is a kiln.toml in its folder or above. Otherwise, and for a file
/// that such a build leaves out, it is planned as `plan_files` does.
[[nodiscard]] SinglePlan plan_single(const Path& typed, const PlanOptions& options);

/// Takes all levels out of a tree's plan. What an output folder has of them stays.
void drop_levels(Plan& plan);

} // namespace kiln::pipeline
