#pragma once

// Options that several commands have in common.

#include <optional>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "build/run.hpp"
#include "files/overwrite_policy.hpp"
#include "pack/packing.hpp"

namespace kiln::tool {

/// The program's exit status.
enum class Status { Success = 0, Failed = 1, WrongCall = 2 };

/// For `build` and `convert`. A path is empty where that file is not wanted.
struct CookOptions {
    pipeline::PlanOptions plan;
    pipeline::BuildOptions build;

    pipeline::PackOptions pack;
    bool explain = false;
    bool watch = false;
    pipeline::Path report;
    pipeline::Path junit;
    pipeline::Path depfile;
    pipeline::Path log;
    /// The flags that were given for settings of models, of images, and of either, as they are spelt.
    std::vector<std::string> model_flags;
    std::vector<std::string> image_flags;
    std::vector<std::string> general_flags;

    /// Warns that each of those flags has no effect, for the reason given.
    void warn_of_unused_settings(std::string_view reason) const;
};

} // namespace kiln::tool
