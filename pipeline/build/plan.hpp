#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/path.hpp"
#include "build/record.hpp"
#include "files/file_search.hpp"
#include "os/filesystem.hpp"
#include "settings/config.hpp"

namespace kiln::pipeline {

struct Source {
    SourceFile file;
    /// For a model: where what it refers to is found.
    std::shared_ptr<const FileSearch> search;
    ActionKind kind = ActionKind::Model;
    /// For a set or a cube, whose own file is kiln.toml under that one's name.
    std::vector<SourceFile> members;
};

struct PlannedImage {
    SourceFile file;
    TextureUse use = TextureUse::Color;
};

/// How much of what belongs in the output folder a plan knows of.
enum class Coverage {
    /// All, so what else kiln wrote there can go.
    Whole,
    /// It is a shard, or a folder could not be read, or a cube lacks a face.
    Part,
    /// kiln.toml has an error.
    None,
};

/// What a build is to cook, and by which settings.
struct Plan {
    Arrangement arrangement = Arrangement::Mirrored;
    Coverage coverage = Coverage::Whole;
    std::shared_ptr<const Config> config;
    /// For a tree: its folder, and the search that has its listing.
    Path root;
    std::shared_ptr<const FileSearch> search;
    /// Whether other builds cook the rest of the tree.
    bool is_shard = false;
    /// Models, sets, cubes, levels and copies.
    std::vector<Source> sources;
    /// Images that are cooked whether or not a model uses them.
    std::vector<PlannedImage> images;
    /// What was noticed on the way.
    std::vector<Diagnostic> diagnostics;
};

/// One of `count` parts of a tree, from 1.
struct Shard {
    std::size_t number = 1;
    std::size_t count = 1;
};

struct PlanOptions {
    std::vector<Path> texture_paths;
    /// They win over kiln.toml.
    std::vector<Change> flags;
    /// Makes each warning about the art an error, unless it is switched off.
    bool strict = false;
    /// What the build writes, the output folder first. Any of it that is inside the source folder is not a source.
    std::vector<Path> written;
    std::optional<Shard> shard;
    /// The name of the profile to apply, or empty.
    std::string profile;
};

/// Every model and level under `root`, and each image that a rule of its kiln.toml gives a use.
[[nodiscard]] Plan plan_tree(const Path& root, const PlanOptions& options);

/// The files that `plan_tree` would see, and its kiln.toml, by their paths.
[[nodiscard]] std::map<std::string, os::Stamp> snapshot_of(const Path& root, const PlanOptions& options);

/// The numbers of the rules that hold for an action.
[[nodiscard]] std::vector<std::size_t> rules_for(const ActionId& id, const Config& config);

/// The named models and images, flat. A model's root is the parent of its folder; what it refers to is searched by
/// name only in its own folders, and in those beside them that are named like `textures` or `maps`.
[[nodiscard]] Plan plan_files(const std::vector<Path>& files, const PlanOptions& options);

} // namespace kiln::pipeline
