#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "build/change_detector.hpp"
#include "cli/options.hpp"

namespace kiln::tool {

/// Cooks a source file, or a folder of them, into a folder.
class SourceCooker {
public:
    /// For a folder: changes each plan before it is carried out.
    using Adjust = std::function<void(pipeline::Plan&)>;

    SourceCooker(pipeline::Path source, pipeline::Path output, const CookOptions& options, Adjust adjust = {});

    [[nodiscard]] const pipeline::Path& output() const { return output_; }

    /// The paths of the source files that it has read.
    [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }

    /// Prints what there is to say, and returns it.
    std::vector<pipeline::Diagnostic> cook();
    /// Returns whether a source has changed since it was cooked, and is no longer being written.
    [[nodiscard]] bool is_stale() { return changes_.poll(); }

private:
    pipeline::Path source_;
    pipeline::PlanOptions options_;
    bool force_;
    std::vector<std::string> inputs_;
    Adjust adjust_;
    bool is_tree_;
    pipeline::Path output_;
    pipeline::ChangeDetector changes_;
};

} // namespace kiln::tool
