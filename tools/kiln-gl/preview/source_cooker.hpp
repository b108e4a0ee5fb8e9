#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "build/change_detector.hpp"
#include "cli/options.hpp"

namespace kiln::tool {

/// Cooks a source file, or a folder of them, into a folder.
class SourceCooker {
public:
    /// For a folder.
    struct Scope {
        /// Changes each plan before it is carried out.
        std::function<void(pipeline::Plan&)> adjust;
        /// If set, only messages about the sources that it names, their images, and the whole build are told.
        std::function<std::set<std::string>()> of_interest;
    };

    SourceCooker(pipeline::Path source, pipeline::Path output, const CookOptions& options, Scope scope = {});

    [[nodiscard]] const pipeline::Path& output() const { return output_; }

    /// For one file: what the names of its outputs start with, and the folder that those names start from.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const pipeline::Path& root() const { return root_; }
    /// For an image, the suffix of its texture.
    [[nodiscard]] std::string_view texture_suffix() const { return texture_suffix_; }

    /// The paths of the source files that it has read.
    [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }

    /// Prints what there is to say, and returns it. It fails if the build is refused and nothing has been cooked yet.
    std::vector<pipeline::Diagnostic> cook();
    /// Returns whether a source has changed since it was cooked, and is no longer being written.
    [[nodiscard]] bool is_stale() { return changes_.poll(); }

private:
    pipeline::Path source_;
    pipeline::PlanOptions options_;
    bool force_;
    std::string name_;
    std::string_view texture_suffix_;
    pipeline::Path root_;
    std::vector<std::string> inputs_;
    Scope scope_;
    bool is_tree_;
    pipeline::Path output_;
    pipeline::ChangeDetector changes_;
};

} // namespace kiln::tool
