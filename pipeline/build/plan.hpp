#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "cook/model/model_job.hpp"

namespace kiln::pipeline {

struct ModelSource {
    SourceFile file;
    std::shared_ptr<const FileSearch> search;
};

/// What a build is to cook, and by which settings.
struct Plan {
    Placement placement = Placement::Mirrored;
    std::shared_ptr<const Config> config;
    std::vector<ModelSource> models;
    /// Images that are cooked whether or not a model uses them.
    std::vector<TextureRequest> images;
    /// What was noticed on the way. With an error in kiln.toml there is nothing to cook.
    std::vector<Diagnostic> diagnostics;
};

struct PlanOptions {
    std::vector<std::filesystem::path> texture_paths;
    /// They win over kiln.toml.
    std::vector<Change> flags;
};

/// Every model under `root`, and each image that a rule of its kiln.toml gives a use. An output folder inside the root
/// is left out.
[[nodiscard]] Plan plan_tree(const std::filesystem::path& root, const std::filesystem::path& output,
                             const PlanOptions& options);

/// The named models and images, flat. A model's root is the parent of its folder; what it refers to is searched by
/// name only in its own folders, and in those beside them that are named like `textures` or `maps`.
[[nodiscard]] Plan plan_files(const std::vector<std::filesystem::path>& files, const PlanOptions& options);

} // namespace kiln::pipeline
