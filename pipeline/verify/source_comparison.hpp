#pragma once

// Compares what a game gets, through the runtime's public API, with the source, evaluated in doubles.

#include <functional>
#include <optional>
#include "files/file_search.hpp"
#include "kiln/blob.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// How far a cooked model is from its source, in metres.
struct Deviation {
    /// Empty at rest.
    std::string clip;
    /// Of the worst vertex; infinite where one has no counterpart.
    double error = 0.0;
    double allowed = 0.0;
};

struct SourceComparison {
    /// Nothing for a set with no model, whose errors are those at `reach` from each joint.
    std::optional<Deviation> rest;
    std::vector<Deviation> clips;
};

/// A source file with the settings that it is cooked by.
struct ConfiguredFile {
    SourceFile file;
    Settings settings;
};

/// A model, or an animation set that is merged from several files.
struct SourceAsset : ConfiguredFile {
    /// Finds the files that it refers to.
    const FileSearch& search;
    /// The files of a merged set. Empty for a model.
    std::vector<ConfiguredFile> members;
    /// Returns the settings of another source file, by its name.
    std::function<Settings(const std::string&)> settings_of;
};

/// Measures how far the cooked asset is from its source. `open` returns the build's file of a given name. Fails if a
/// file is missing or damaged, or lacks a clip or a joint.
[[nodiscard]] SourceComparison compare_with_source(const SourceAsset& source,
                                                   const std::function<Result<Blob>(const std::string&)>& open);

} // namespace kiln::pipeline
