#pragma once

// Compares what a game gets, through the runtime's public API, with the source, evaluated in doubles.

#include <functional>
#include <optional>

#include "build/plan.hpp"

namespace kiln::pipeline {

/// In metres.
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

/// `open` gives the build's file of that name. Fails if one is missing or damaged, or lacks a clip or a joint.
[[nodiscard]] SourceComparison compare_with_source(const Source& source, const Config& config,
                                                   const std::function<Result<Blob>(const std::string&)>& open);

} // namespace kiln::pipeline
